import { splitLead, takeDocComment } from "../comments";
import type { Definition } from "../parse/syntax";
import { changesMacro, directiveWord, type Token } from "../token";
import { intactUse, type Output } from "./output";

/** Whether a lead ends the line before it, with at most comments that fit on that line in between. */
function beginsWithBreak(lead: string): boolean {
  const { comments, space } = splitLead(lead);
  const first = comments[0];
  if (!first) return space.includes("\n");
  return (
    first.space.includes("\n") || (!first.text.includes("\n") && (comments[1]?.space ?? space).includes("\n"))
  );
}

function withSingleBlankLines(text: string): string {
  return text.replace(/\n(?:[ \t]*\n){2,}/g, "\n\n");
}

/** Writes everything outside definitions as it was written, with includes in place. */
export function writePlainC(all: readonly Token[], definitions: readonly Definition[], output: Output): void {
  /** Space and comments left by text that was dropped. */
  let left = "";
  let mustBreak = false;

  function writeLead(token: Token): void {
    const isDirective = token.kind === "directive";
    let { lead } = token;
    if (mustBreak ? !beginsWithBreak(lead) : isDirective && !splitLead(lead).space.includes("\n")) {
      lead = mustBreak ? `\n${lead}` : `${lead}\n`;
    }
    if (left) lead = withSingleBlankLines(left + lead);
    if (lead) output.put(output.parts.length === 0 ? lead.trimStart() : lead);
    left = "";
    mustBreak = isDirective;
  }

  /** Dropped lines leave no gap, but blank lines and comments stay. */
  function leave(lead: string): void {
    const lineStart = lead.lastIndexOf("\n");
    const startsLine = lineStart >= 0 && lead.slice(lineStart).trim() === "";
    const kept = startsLine ? lead.slice(0, lineStart) : lead;
    left += mustBreak && left && kept.trim() && !beginsWithBreak(kept) ? `\n${kept}` : kept;
    mustBreak ||= startsLine;
  }

  function writeRange(from: number, to: number): void {
    for (let i = from; i < to; i++) {
      const token = all[i] as Token;
      const use = token.expansion && intactUse(all, i, to);
      if (!use && !token.text) {
        leave(token.lead);
        continue;
      }
      writeLead(token);
      if (use) {
        output.writtenUse(use);
        i = use.to - 1;
      } else output.put(token.expansion?.standsFor ?? token.text, token);
    }
  }

  /** Macros are defined where they are written, even in a definition that moves or is never called. */
  function writeMacrosOf({ extent }: Definition): void {
    const directives = all.slice(extent.from, extent.to).filter((token) => token.kind === "directive");
    if (!directives.some(changesMacro)) return;
    for (const directive of directives) {
      if (!/^(define|undef|if|el|endif)/.test(directiveWord(directive))) continue;
      writeLead({ ...directive, lead: "\n" });
      output.put(directive.text, directive);
    }
  }

  let from = 0;
  for (const definition of definitions) {
    writeRange(from, definition.extent.from);
    leave(takeDocComment(all[definition.extent.from]?.lead ?? "").rest);
    writeMacrosOf(definition);
    from = definition.extent.to;
  }
  writeRange(from, all.length);
  const rest = withSingleBlankLines(left).trimEnd();
  if (rest) output.put(output.parts.length === 0 ? rest.trimStart() : rest);
}
