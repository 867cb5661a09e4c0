import { evaluate } from "../constant-expression";
import type { Token } from "../token";
import type { AddressSpace, DataType, StructField } from "../types";
import { addressSpace, classify, SPLIT } from "../words";
import { parseDeclarator } from "./declarators";
import { scanBrackets, scanExpression } from "./expressions";
import type { Parser } from "./parser";
import type { QualifiedType } from "./syntax";

/** What attributes say about a type's layout. */
export interface Layout {
  packed?: boolean;
  alignment?: number;
  vectorLength?: number;
}

export interface Specifiers extends QualifiedType {
  hasType: boolean;
  isTypedef: boolean;
  isKernel: boolean;
  layout: Layout;
}

const INT: DataType = { kind: "scalar", name: "int" };
/** What `aligned` means with no number: the largest alignment of any type on most devices. */
const LARGEST_ALIGNMENT = 16;

/** The value of the constant expression in `parser.tokens` from `from` up to `to`. */
export function constantValue(parser: Parser, from: number, to: number): bigint | undefined {
  return evaluate(parser.tokens.slice(from, to), (name) => parser.fileNames.get(name)?.value);
}

/** Moves past one `__attribute__((…))`, adding what it says to `layout`. */
export function skipAttribute(parser: Parser, layout: Layout = {}): void {
  parser.advance();
  if (!parser.is("(")) return;
  const close = parser.at + parser.token.reach;
  for (let depth = 0; parser.at <= close; parser.advance()) {
    const { kind, text } = parser.token;
    depth += text === "(" ? 1 : text === ")" ? -1 : 0;
    if (kind !== "name" || classify(text)) continue;
    if (depth > 2) parser.refer(parser.token, true);
    const word = text.replace(/^__(.*)__$/, "$1");
    if (word === "packed") layout.packed = true;
    if (depth > 2 || (word !== "aligned" && word !== "ext_vector_type")) continue;
    const { reach } = parser.peek();
    const value =
      reach > 0 ? Number(constantValue(parser, parser.at + 2, parser.at + 1 + reach)) : LARGEST_ALIGNMENT;
    if (value > 0) layout[word === "aligned" ? "alignment" : "vectorLength"] = value;
  }
}

export function skipAttributes(parser: Parser, layout: Layout): void {
  while (parser.token.kind === "name" && classify(parser.token.text) === "attribute")
    skipAttribute(parser, layout);
}

/** Whether the reserved word at hand is where a declarator's name would be. */
export function standsAsName(parser: Parser): boolean {
  const { text } = parser.peek();
  if (text === "(") return parser.peek(2).text !== "*";
  // `int *__private` is a whole type, as in a prototype.
  if (text === "," || text === ")") return !(parser.previous.text === "*" && parser.is("__private"));
  return text === ";" || text === "=" || text === "[" || text === ":" || text === "|";
}

function builtInType(words: string[], access: string): DataType {
  const name =
    words.filter((word) => word !== "signed" && word !== "unsigned" && word !== "int").join(" ") || "int";
  const vector = /^([a-z]+)(\d+)$/.exec(name);
  if (vector) return { kind: "vector", element: vector[1] as string, length: Number(vector[2]) };
  if (name === "sampler_t") return { kind: "sampler" };
  if (name.startsWith("image")) return { kind: "image", name, access: access as "read_only" };
  if (name === "void" || name === "event_t" || name.includes(" ")) return { kind: "unknown", name };
  return { kind: "scalar", name: name === "_Bool" ? "bool" : words.includes("unsigned") ? `u${name}` : name };
}

/** Whether the ordinary name at hand is a type, or a word for the driver, rather than what is being declared. */
function isSpecifier(parser: Parser, hasType: boolean): boolean {
  const next = parser.peek();
  if (!hasType && (next.text === "*" || parser.typeNamed(parser.token.text))) return true;
  if (next.kind !== "name" || (hasType && next.startsLine)) return false;
  const following = classify(next.text);
  if (following === "reserved")
    return !hasType || parser.peek(2).kind === "name" || parser.peek(2).text === "*";
  return (
    following !== "attribute" && following !== "statement" && following !== "operator" && next.text !== SPLIT
  );
}

export function parseSpecifiers(parser: Parser): Specifiers {
  const layout: Layout = {};
  const words: string[] = [];
  let named: QualifiedType | undefined;
  let space: AddressSpace | undefined;
  let access = "read_only";
  let isConst = false;
  let isTypedef = false;
  let isKernel = false;
  const plain = (type: DataType): QualifiedType => ({ type, space: "private", isConst: false });
  while (parser.token.kind === "name") {
    const { token } = parser;
    const { text } = token;
    const wordClass = classify(text);
    if (wordClass === "tag") named = plain(parseTagged(parser));
    else if (wordClass === "attribute") skipAttribute(parser, layout);
    else if (wordClass === "typeof") {
      parser.advance();
      if (parser.is("(")) scanBrackets(parser);
      named = plain({ kind: "unknown", name: text });
    } else {
      if (wordClass === "type") words.push(text);
      else if (wordClass === "modifier") {
        isConst ||= text === "const";
        isTypedef ||= text === "typedef";
      } else if (wordClass === "reserved") {
        if (standsAsName(parser)) break;
        space = addressSpace(text) ?? space;
        isKernel ||= text.endsWith("kernel");
        if (/read|write/.test(text)) access = text.replace(/^__/, "");
      } else if (wordClass === undefined && isSpecifier(parser, named !== undefined || words.length > 0)) {
        parser.refer(token, true);
        named = parser.typeNamed(text) ?? named ?? plain({ kind: "unknown", name: text });
      } else break;
      parser.advance();
    }
  }
  const type = words.length > 0 ? builtInType(words, access) : (named?.type ?? INT);
  return {
    type,
    space: space ?? named?.space ?? "private",
    isConst: isConst || (named?.isConst ?? false),
    hasType: named !== undefined || words.length > 0,
    isTypedef,
    isKernel,
    layout,
  };
}

/** Reads a struct, union or enum specifier, with its members if it has them. */
export function parseTagged(parser: Parser): DataType {
  const kind = parser.advance().text as "struct" | "union" | "enum";
  const layout: Layout = {};
  skipAttributes(parser, layout);
  const tag = parser.token.kind === "name" ? parser.advance() : undefined;
  const key = `struct ${tag?.text}`;
  if (tag && classify(tag.text) === "reserved")
    parser.refuseName(tag, kind === "enum" ? "an enum" : `a ${kind}`);
  const known = tag && parser.typeNamed(key)?.type;
  const isDefined = parser.is("{");
  if (tag && !isDefined && (known || parser.open)) {
    parser.refer(tag, true, key);
    return known ?? { kind: "unknown", name: `${kind} ${tag.text}` };
  }

  const fresh: DataType =
    kind === "enum" ? INT : { kind, ...(tag && { name: tag.text }), fields: [], packed: false };
  const type = known && parser.incomplete.has(known) ? known : fresh;
  if (type !== INT) parser.incomplete.add(type);
  if (tag) parser.declare(tag, key, { kind: "type", meaning: { type, space: "private", isConst: false } });
  if (!isDefined) return type;
  parser.descend();
  const close = parser.at + parser.token.reach;
  parser.advance();
  const fields = kind === "enum" ? parseEnumerators(parser, close) : parseMembers(parser, close);
  parser.advance();
  parser.ascend();
  skipAttributes(parser, layout);
  if (parser.incomplete.delete(type)) {
    Object.assign(
      type,
      { fields, packed: layout.packed ?? false },
      layout.alignment && { alignment: layout.alignment },
    );
  }
  return type;
}

function parseEnumerators(parser: Parser, close: number): [] {
  let value: bigint | undefined = 0n;
  while (parser.at < close) {
    if (parser.token.reach > 0) scanBrackets(parser);
    const name: Token | undefined = parser.at < close ? parser.advance() : undefined;
    if (name?.kind !== "name") continue;
    if (classify(name.text) === "reserved") parser.refuseName(name, "an enumerator");
    skipAttributes(parser, {});
    if (parser.accept("=")) {
      const from = parser.at;
      scanExpression(parser, ",");
      value = constantValue(parser, from, parser.at);
    }
    parser.declare(name, name.text, { kind: "value", value });
    value = value === undefined ? undefined : value + 1n;
  }
  return [];
}

/** A member's type. One that could lead back to its own struct is cut short, so that types have no cycles. */
function memberType(parser: Parser, type: DataType): DataType {
  let inner = type;
  while (inner.kind === "array" || inner.kind === "pointer")
    inner = inner.kind === "array" ? inner.element : inner.target;
  return parser.incomplete.has(inner) ? { kind: "unknown", name: "incomplete struct" } : type;
}

function parseMembers(parser: Parser, close: number): StructField[] {
  const fields: StructField[] = [];
  while (parser.at < close) {
    const from = parser.at;
    const specifiers = parseSpecifiers(parser);
    do {
      const { name, type, layout } = parseDeclarator(parser, specifiers, "a member");
      if (parser.accept(":")) scanExpression(parser, ",");
      const alignment = layout.alignment ?? specifiers.layout.alignment;
      const isAnonymous = !name && (type.kind === "struct" || type.kind === "union") && !type.name;
      if (name || isAnonymous) {
        fields.push({
          name: name?.text ?? "",
          type: memberType(parser, type),
          ...(alignment && { alignment }),
        });
      }
    } while (parser.accept(","));
    if (parser.accept(";") || parser.at > from) continue;
    if (parser.token.reach > 0) scanBrackets(parser);
    else parser.advance();
  }
  return fields;
}
