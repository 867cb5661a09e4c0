import { takeDocComment } from "../comments";
import type { Definition } from "../parse/syntax";
import { changesMacro, directiveWord, type Token } from "../token";
import { intactUse, type Output } from "./output";

/** Writes everything outside definitions as it was written, with includes in place. */
export function writePlainC(all: readonly Token[], definitions: readonly Definition[], output: Output): void {
  /** Space and comments left by text that was dropped. */
  let left = "";
  let afterDirective = false;

  function writeLead(token: Token): void {
    let lead = token.lead;
    if (left) lead = (left + lead).replace(/[ \t]*\n(?:[ \t]*\n){2,}/g, "\n\n");
    const isDirective = token.kind === "directive";
    if ((afterDirective || isDirective) && !lead.includes("\n")) lead = `\n${lead}`;
    if (lead) output.put(output.parts.length === 0 ? lead.trimStart() : lead);
    left = "";
    afterDirective = isDirective;
  }

  function leave(lead: string): void {
    // Dropped lines leave no gap, but blank lines and comments stay.
    const line = lead.lastIndexOf("\n");
    const isBare = line >= 0 && lead.slice(line).trim() === "";
    const kept = isBare ? lead.slice(0, line) : lead;
    left += /\/\/[^\n]*$/.test(kept.slice(kept.lastIndexOf("\n") + 1)) ? `${kept}\n` : kept;
    if (isBare && kept === "") afterDirective = true;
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
  const rest = left.replace(/\n{3,}/g, "\n\n").trimEnd();
  if (rest) output.put(output.parts.length === 0 ? rest.trimStart() : rest);
}
