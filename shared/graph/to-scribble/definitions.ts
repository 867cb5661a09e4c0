import { C_TYPES, FIELDS, GENERIC_C_TYPE } from "../../library/c-types";
import type { Library, LibraryItem, ScribbleCode } from "../../library/types";
import type { ValueType } from "../schema";

/** One piece of library text in a generated scribble. */
export interface UsedDefinition {
  text: string;
  /** Where the text is from. Absent where it was generated. */
  source?: LibraryItem;
  /** The first node that needs it. */
  node?: string;
}

const isCallable = ({ item }: LibraryItem): boolean => item.kind === "verse" || item.kind === "stanza";
const isGeneric = (source: LibraryItem): boolean =>
  isCallable(source) &&
  (source.item.mentions.includes(GENERIC_C_TYPE) ||
    source.item.parameters.some(({ baseType }) => baseType === GENERIC_C_TYPE));
const nameFor = (source: LibraryItem, type: ValueType): string =>
  `${source.item.names[0]}${isGeneric(source) ? `_${type}` : ""}`;

function textOf({ item, file }: LibraryItem): string {
  const code = file.text.slice(item.location.start, item.location.end);
  return item.comment ? `${item.comment}\n${code}` : code;
}

/** A verse that applies a componentwise one to each part of a point or a colour. */
function componentwiseText(code: ScribbleCode, type: ValueType): string {
  const { item, bindings, tags } = code;
  const generic = bindings.filter(({ cType }) => cType === GENERIC_C_TYPE);
  const keepsAlpha = type === "color" && tags.componentwise !== "alpha";
  const declare = (keyword: boolean): string[] =>
    bindings
      .filter((binding) => binding.keyword === keyword)
      .map(({ name, role, cType }) => {
        const parameter = item.parameters.find((each) => each.name === name);
        const pointer = parameter?.isPointer ? "*" : "";
        const own =
          cType === GENERIC_C_TYPE
            ? C_TYPES[type]
            : `${parameter?.space === "constant" ? "__constant " : ""}${cType}`;
        const initial = cType === GENERIC_C_TYPE ? `(${own}){0}` : parameter?.defaultText;
        return keyword && role !== "out" ? `${own} ${name} = ${initial};` : `${own} ${pointer}${name}`;
      });
  const call = (field: string): string => {
    const part = ({ name, role, cType }: (typeof bindings)[number]): string =>
      cType !== GENERIC_C_TYPE ? name : role === "in" ? `${name}.${field}` : `&${name}->${field}`;
    const positionals = bindings.filter(({ keyword }) => !keyword).map(part);
    const keywords = bindings
      .filter(({ keyword }) => keyword)
      .map((binding) => `${binding.name} = ${part(binding)};`);
    return `    @VCALL ${nameFor(code, "number")}(${argumentList(positionals, keywords)});`;
  };
  const alphas = generic.filter(({ role }) => role === "in").map(({ name }) => `${name}.a`);
  const lowestAlpha = alphas.reduce(
    (lowest, alpha) => `qb_min(${lowest}, ${alpha})`,
    alphas.shift() ?? "1.0f",
  );
  return [
    `// ${item.names[0]}, for each part.`,
    `__verse ${nameFor(code, type)}(${argumentList(declare(false), declare(true))}){`,
    ...(FIELDS[type] ?? []).filter((field) => !(keepsAlpha && field === "a")).map(call),
    ...generic
      .filter(({ role }) => keepsAlpha && role !== "in")
      .map(({ name }) => `    ${name}->a = ${lowestAlpha};`),
    "}",
  ].join("\n");
}

export function argumentList(positionals: readonly string[], keywords: readonly string[]): string {
  return [positionals.join(", "), keywords.join(" ")].filter(Boolean).join(" | ");
}

/** Collects the library text that a scribble needs, each piece after those that it uses. */
export class Definitions {
  readonly used: UsedDefinition[] = [];
  private readonly seen = new Map<LibraryItem, Set<string>>();

  constructor(private readonly library: Library) {}

  /** What the library has under a key, such as `stanza each_lane` or `qb_point`. */
  find(key: string): readonly LibraryItem[] {
    return this.library.items.get(key) ?? [];
  }

  useKey(key: string, node?: string): void {
    for (const source of this.find(key)) this.use(source, "number", node);
  }

  /** Includes a definition, written out for `type` if it is generic. Returns the name to call it by. */
  use(source: LibraryItem, type: ValueType, node?: string): string {
    const { item } = source;
    const name = nameFor(source, type);
    // A node's code is a copy of its item with more fields, so the item itself is the identity.
    const identity = this.find(`${item.kind} ${item.names[0]}`).find((each) => each.item === item) ?? source;
    const names = this.seen.get(identity) ?? new Set();
    if (names.has(name)) return name;
    this.seen.set(identity, names.add(name));

    const code = this.library.definitions.get(item.names[0] ?? "")?.code;
    if (code?.item === item && code.tags.componentwise !== undefined && FIELDS[type]) {
      this.use(source, "number", node);
      for (const key of [C_TYPES[type], "qb_min"]) this.useKey(key, node);
      this.used.push({ text: componentwiseText(code, type), node });
      return name;
    }

    // Library files see each other without includes; only the standard library's must stay.
    for (const line of source.preamble)
      if (line.item.kind !== "include" || line.item.names[0]?.startsWith("QB/")) this.use(line, type, node);
    const types = item.parameters.map(({ baseType = "" }) => baseType);
    const specialise = (word: string): string =>
      word === GENERIC_C_TYPE && isGeneric(source) ? C_TYPES[type] : word;
    for (const word of [...types, ...item.mentions]) this.useKey(specialise(word), node);
    const renames = new Map([[`__${item.kind} ${item.names[0]}`, name]]);
    for (const call of item.calls) {
      const [callee] = this.find(`${call.kind} ${call.name}`);
      const called = callee && this.use(callee, isGeneric(source) ? type : "number", node);
      if (called) renames.set(`${call.kind === "verse" ? "@VCALL" : "@SCALL"} ${call.name}`, called);
    }
    const text = textOf(source)
      .replace(
        /(__verse|__stanza|@VCALL|@SCALL)(\s+)(\w+)/g,
        (_, word, space, old) => word + space + (renames.get(`${word} ${old}`) ?? old),
      )
      .replace(new RegExp(`\\b${GENERIC_C_TYPE}\\b`, "g"), specialise);
    this.used.push({ text, source, node });
    return name;
  }
}
