import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  type CompletionSource,
  snippetCompletion,
} from "@codemirror/autocomplete";
import { remember } from "#shared/graph/checks/traversal";
import { FIELDS, socketTypeOf } from "#shared/library/c-types";
import { parseDocComment } from "#shared/library/doc-comment";
import type { Library, LibraryItem } from "#shared/library/types";
import { outline } from "#shared/scribble/outline";
import { BUILT_IN_FUNCTIONS, classify, KEYWORDS } from "#shared/scribble/words";

const SHELL_NAMES = {
  _item: "This item's number.",
  _column: "This item's column.",
  _row: "This item's row.",
  _width: "The width of the poem's domain.",
  _height: "The height of the poem's domain.",
  _depth: "The depth of the poem's domain.",
  _round: "Differs at each step of a loop, for random numbers.",
};

const TAGS = "in out inout lends takes category search effect componentwise distorts carries slots requires";

const LANGUAGE: Completion[] = [
  ...KEYWORDS.filter((word) => !word.startsWith("_") || classify(word) === "reserved").map((label) => ({
    label,
    type: classify(label) === "type" ? "type" : "keyword",
    boost: -2,
  })),
  ...[...BUILT_IN_FUNCTIONS, "printf"].map((label) => ({
    label,
    type: "function",
    detail: "OpenCL",
    boost: -1,
  })),
  ...Object.entries(SHELL_NAMES).map(([label, info]) => ({ label, info, type: "variable" })),
  snippetCompletion("__split_stanza();", { label: "__split_stanza", type: "keyword" }),
  snippetCompletion("__verse #{name}(float *result | float amount = 1.0f;){\n\t#{}\n}", {
    label: "__verse",
    type: "keyword",
  }),
  snippetCompletion("__stanza #{name}(){\n\t#{}__split_stanza();\n}", { label: "__stanza", type: "keyword" }),
];

function itemCompletion(label: string, { item, file }: LibraryItem): Completion {
  const code = file.text.slice(item.location.start, item.location.end);
  const isType = code.startsWith("typedef");
  const parameters = isType ? undefined : new RegExp(`\\b${label}(\\([^{]*\\))\\s*\\{`).exec(code)?.[1];
  const { help, title } = parseDocComment(item.comment);
  return {
    label,
    type: isType ? "type" : parameters ? "function" : "constant",
    detail: parameters?.replace(/\s+/g, " "),
    info: help || title,
  };
}

/** Each with its kind: `verse`, `stanza`, `poem`, or nothing for plain C. */
const libraryCompletions = remember(({ items }: Library) =>
  [...items].flatMap(([key, [source]]) => {
    const [name = "", kind = ""] = key.split(" ").reverse();
    return source ? { kind, completion: itemCompletion(name, source) } : [];
  }),
);

/** A comment or a string, closed or not. */
const NOT_CODE = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"(?:\\.|[^"\\\n])*"?/g;

/** A type, then the name that it declares. */
const DECLARATION = /\b([A-Za-z_]\w*)(?:\s+\**|\s*\*+\s*)(?:restrict\s+)?([A-Za-z_]\w*)\s*(?=[=;,|)[])/g;
const FURTHER_DECLARATOR = /,\s*\**([A-Za-z_]\w*)\s*=(?!=)/g;

/** The types, by name, of the parameters and variables that are in scope at the end of `text`. */
function variablesAtEnd(text: string, isType: (word: string) => boolean): Map<string, string | undefined> {
  const start = outline({ path: "", text }).items.at(-1)?.location.start ?? 0;
  let code = text.slice(start).replace(NOT_CODE, "");
  for (let before = ""; before !== code;) [before, code] = [code, code.replace(/\{[^{}]*\}/g, " ")];
  const further = [...code.matchAll(FURTHER_DECLARATOR)].map(([, name = ""]) => [name, undefined] as const);
  const declared = [...code.matchAll(DECLARATION)].flatMap(([, type = "", name = ""]) =>
    isType(type) ? [[name, type] as const] : [],
  );
  return new Map([...further, ...declared]);
}

function complete(context: CompletionContext, library: Library): CompletionResult | null {
  const { state, pos, explicit } = context;
  const { from, text: word } = context.matchBefore(/@?\w*/) as { from: number; text: string };
  const offer = (options: Completion[]): CompletionResult => ({ from, options, validFor: /^@?\w*$/ });
  const before = state.sliceDoc(0, from);
  // The C++ grammar is no guide here: it loses its way in a scribble that is half typed.
  const last = [...before.matchAll(NOT_CODE)].at(-1);
  if (last && last.index + last[0].length === from && !/(\*\/|[^\\]")$/.test(last[0])) {
    const isTag = last[0].startsWith("/*") && word.startsWith("@");
    return isTag ? offer(TAGS.split(" ").map((tag) => ({ label: `@${tag}`, type: "keyword" }))) : null;
  }
  if (word.startsWith("@")) return offer(["@VCALL", "@SCALL"].map((label) => ({ label, type: "keyword" })));
  const ofKind = (kind: string): Completion[] =>
    libraryCompletions(library).flatMap((entry) => (entry.kind === kind ? entry.completion : []));
  const line = state.sliceDoc(state.doc.lineAt(pos).from, from);
  const call = /@([VS])CALL\s+$/.exec(line)?.[1];
  if (call) return offer(ofKind(call === "V" ? "verse" : "stanza"));

  const variables = variablesAtEnd(before, (type) => classify(type) === "type" || library.items.has(type));
  const owner = /(\w*)(?:\.|->)$/.exec(line)?.[1];
  if (owner !== undefined) {
    const fields = FIELDS[socketTypeOf(variables.get(owner) ?? "") ?? "number"];
    return fields ? offer(fields.map((label) => ({ label, type: "property" }))) : null;
  }
  if (/^\d/.test(word) || (word === "" && !explicit)) return null;
  const own = [...variables].map(([label, detail]) => ({ label, detail, type: "variable", boost: 2 }));
  return offer([...own, ...ofKind(""), ...LANGUAGE]);
}

/** Names in scope, the library's functions and definitions, OpenCL's built-ins, fields and doc tags. */
export function scribbleCompletions(library: () => Library): CompletionSource {
  return (context) => complete(context, library());
}
