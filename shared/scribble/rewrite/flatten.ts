/**
 * The original compiler expands a poem's own calls and no others, and knows nothing of scopes. So our
 * compiler expands all stanzas and whatever else that one would get wrong, while the other verse calls
 * pass through it disguised as calls of functions, and come out with their names settled.
 */
import { DiagnosticError } from "../../protocol/diagnostic-error";
import { splitLead } from "../comments";
import { compile } from "../compile";
import { closingIndex, spell, type Token } from "../token";
import type { CompiledProgram, CompileResult, OutlineItem } from "../types";
import { classify } from "../words";
import { hasNoEffects, isPlainArgument } from "./portable";
import {
  applyChanges,
  type Change,
  callsIn,
  indentAt,
  itemsOf,
  printCall,
  splitAt,
  textOf,
  tokensOf,
  type WrittenCall,
} from "./written";

const DISGUISE = "qb_kept_call";

/** A verse that both compilers expand alike. */
interface PlainVerse {
  text: string;
  item: OutlineItem;
  /** Its free names, and `f()` for each function that it calls. At the call they must be spelt as here. */
  needs: string[];
}

const compileText = (text: string): CompileResult =>
  compile({ path: "flattened.qbl", text }, { resolveInclude: () => undefined });

const sourceOf = (text: string, { location }: OutlineItem): string =>
  text.slice(location.start, location.end);

/** The variables that a verse takes from its caller, or nothing if it does more than that, such as `break`. */
function freeNames(plainC: string, verse: string, { names, parameters }: OutlineItem): string[] | undefined {
  const declarations = parameters.map(({ name }) => `int ${name};`).join(" ");
  const { diagnostics } = compileText(
    `${plainC}\n${verse}\n__poem ${DISGUISE}(){ ${declarations} @VCALL ${names[0]}(); }`,
  );
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const free = errors.map(({ code, message }) =>
    code === "undeclared-name" ? message.split('"')[1] : undefined,
  );
  return free.includes(undefined) ? undefined : [...new Set(free as string[])];
}

/** That compiler takes the first brace for the body's, so a default that has one goes into a macro. */
function definitionText(text: string, { names, parameters, comment, location }: OutlineItem): string {
  const braced = parameters.flatMap(({ name, defaultText = "", location: { end } }) => {
    const macro = `DEFAULT_${names[0]}__${name}`;
    return defaultText.includes("{")
      ? { start: end - defaultText.length, end, text: macro, defaultText }
      : [];
  });
  return [
    ...braced.map(
      ({ text: macro, defaultText }) => `#define ${macro} ${spell(tokensOf(defaultText).slice(0, -1))}`,
    ),
    ...(comment ? [comment] : []),
    applyChanges(text.slice(0, location.end), braced).slice(location.start),
  ].join("\n");
}

function plainVerses(text: string): Map<string, PlainVerse> {
  const items = itemsOf(text);
  const plain = items.filter(({ kind }) => kind !== "verse" && kind !== "stanza" && kind !== "poem");
  const plainC = plain.map((item) => sourceOf(text, item)).join("\n");
  const macros = new Set([...plainC.matchAll(/#\s*define\s+(\w+)/g)].map(([, name]) => name));
  // A caller's variable of the same name would hide these.
  const variables = plain.flatMap((item) =>
    /^(?!typedef|#)[^(]*[=;]/.test(sourceOf(text, item)) ? item.names : [],
  );
  const verses = items.flatMap((item): [string, PlainVerse][] => {
    if (item.kind !== "verse" || item.calls.length > 0) return [];
    const source = sourceOf(text, item);
    const tokens = tokensOf(source);
    const close = closingIndex(tokens, 2);
    const isPlain =
      tokens.length > close + 4 &&
      /^__verse \w+\([^|/]*(\|[^|/]*)?(?<!\s)\)$/.test(textOf(tokens.slice(0, close + 1))) &&
      !item.mentions.some((word) => word === "return" || word === "goto" || variables.includes(word)) &&
      item.parameters.every(
        ({ name, baseType, arrayLength, defaultText }) =>
          baseType &&
          defaultText !== name &&
          !baseType.startsWith("quibble_pixels") &&
          arrayLength === undefined &&
          !defaultText?.includes("="),
      );
    const free = isPlain ? freeNames(plainC, source, item) : undefined;
    const functions = tokens
      .slice(3)
      .filter(
        ({ kind, text: word }, at) => kind === "name" && tokens[at + 4]?.text === "(" && !classify(word),
      )
      .flatMap(({ text: word }) => (macros.has(word) ? [] : `${word}()`));
    if (!free) return [];
    const needs = [...free, ...new Set(functions)];
    return [[item.names[0] as string, { text: definitionText(text, item), item, needs }]];
  });
  return new Map(verses);
}

const argumentsOf = ({ positionals, keywords }: WrittenCall): string[] =>
  [...positionals, ...keywords.map(({ value }) => value)].map(textOf);

/** Whether a call with its arguments spelt as in `settled` means to the original compiler what it means to ours. */
function readsAlike(call: WrittenCall, { item, needs }: PlainVerse, settled: string[]): boolean {
  const written = argumentsOf(call);
  const order = item.parameters.map(({ name }) => name);
  const receivers = [...order.slice(0, call.positionals.length), ...call.keywords.map(({ name }) => name)];
  const isRead = receivers.every((name, index) => {
    const value = settled[index] ?? "";
    if (value === name || written[index] === name) return value === written[index];
    // That compiler declares the parameters in order, so each hides the caller's variable from the rest.
    const hidden = order.slice(0, order.indexOf(name) + 1);
    const isWhole = index < call.positionals.length ? isPlainArgument(value) : !/[|=]/.test(value);
    return isWhole && !value.match(/(?<![\w.]|->)\w+/g)?.some((word) => hidden.includes(word));
  });
  return isRead && settled.slice(written.length).join() === needs.join();
}

/** Turns the kernels back into poems. */
function asPoems({ code, kernels }: CompiledProgram, poems: ReadonlySet<string | undefined>): string {
  return kernels
    .filter(({ name }) => poems.has(name))
    .reduce(
      (text, { name }) =>
        text
          .replace(
            new RegExp(`^#pragma push_macro\\("${name}"\\)\n#undef ${name}\n(.*)\n#pragma pop_macro.*`, "m"),
            "$1",
          )
          .replace(
            new RegExp(`^__kernel (.*)void (${name}\\([^{]*\\{)(\\s*int _idx = get_global_id\\(0\\);)?`, "m"),
            "$1__poem $2",
          ),
      code,
    );
}

/** That compiler reads comments as code, so those go that it would trip over. */
function withoutTroublingComments(text: string): string {
  const count = (comment: string, bracket: string): number => comment.split(bracket).length;
  const troubles = ({ text: comment }: { text: string }): boolean =>
    /@(include|[VS]CALL)|__(verse|stanza|poem)/.test(comment) || count(comment, "{") !== count(comment, "}");
  const changes = tokensOf(text).flatMap(({ lead, start }): Change[] => {
    const { comments, space } = splitLead(lead);
    if (!comments.some(troubles)) return [];
    const kept = comments.map((comment) => comment.space + (troubles(comment) ? " " : comment.text));
    return [{ start: start - lead.length, end: start, text: kept.join("") + space }];
  });
  return applyChanges(text, changes);
}

/**
 * A scribble with no includes, as one that the original compiler expands to the same program: poems that
 * call only simple verses. Throws a `DiagnosticError` if it does not compile.
 */
export function flattenScribble(written: string): string {
  const text = written.replace(/\r\n?/g, "\n");
  const verses = plainVerses(text);
  const poems = new Set(itemsOf(text).flatMap(({ kind, names }) => (kind === "poem" ? names : [])));
  const calls = callsIn(text).filter(
    (call) =>
      call.kind === "verse" &&
      verses.has(call.name) &&
      call.isSimple &&
      hasNoEffects(call) &&
      argumentsOf(call).length > 0 &&
      argumentsOf(call).every((value) => !value.startsWith("{")),
  );
  const verseOf = ({ name }: WrittenCall): PlainVerse => verses.get(name) as PlainVerse;

  for (let kept = calls; ;) {
    const disguised = kept.map((call, index): Change => {
      const list = [index, ...argumentsOf(call), ...verseOf(call).needs].join(", ");
      return { ...call, text: `${DISGUISE}(${list})${call.after.text === ";" ? "" : ";"}` };
    });
    const { program, diagnostics } = compileText(applyChanges(text, disguised));
    if (!program && kept.length === 0) throw new DiagnosticError(diagnostics);
    if (!program) {
      // An argument may use a name that only the call itself gives a meaning.
      kept = [];
      continue;
    }
    const expanded = asPoems(program, poems);
    const tokens = tokensOf(expanded);
    const found = tokens.flatMap(({ text: word, start }, at) => {
      if (word !== DISGUISE) return [];
      const close = closingIndex(tokens, at + 1);
      const [index, ...settled] = splitAt(tokens.slice(at + 2, close), ({ text }) => text === ",").map(
        textOf,
      );
      return { call: kept[Number(index)] as WrittenCall, settled, start, end: (tokens[close] as Token).end };
    });
    const misread = new Set(
      found.flatMap(({ call, settled }) => (readsAlike(call, verseOf(call), settled) ? [] : call)),
    );
    if (misread.size > 0) {
      kept = kept.filter((call) => !misread.has(call));
      continue;
    }

    const changes = found.map(({ call, settled, start, end }): Change => {
      const count = call.positionals.length;
      const keywords = call.keywords.map(
        ({ name }, index) => [name, settled[count + index] as string] as const,
      );
      return {
        start,
        end,
        text: printCall(call, settled.slice(0, count), keywords, indentAt(expanded, start).length),
      };
    });
    const [firstPoem] = itemsOf(expanded).filter(({ kind }) => kind === "poem");
    const end = firstPoem?.location.start ?? 0;
    const start = firstPoem?.comment ? expanded.lastIndexOf(firstPoem.comment, end) : end;
    const definitions = [...new Set(found.map(({ call }) => `${verseOf(call).text}\n\n`))].join("");
    return withoutTroublingComments(
      applyChanges(expanded, [{ start, end: start, text: definitions }, ...changes]),
    );
  }
}
