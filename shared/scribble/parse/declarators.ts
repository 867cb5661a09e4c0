import { LIMITS } from "../limits";
import type { Token } from "../token";
import type { AddressSpace, DataType } from "../types";
import { addressSpace, classify, SPLIT } from "../words";
import { scanBrackets, scanUntil } from "./expressions";
import type { Parser } from "./parser";
import { constantValue, type Layout, parseSpecifiers, skipAttribute, standsAsName } from "./specifiers";
import type { QualifiedType } from "./syntax";

export interface FunctionParameter extends Declarator {
  /** The parsed tokens that it takes; `to` is exclusive. */
  from: number;
  to: number;
}

export interface Declarator extends QualifiedType {
  name: Token | undefined;
  /** Set when it declares a function. */
  parameters: FunctionParameter[] | undefined;
  layout: Layout;
}

type Derivation =
  | { kind: "pointer"; space: AddressSpace; isConst: boolean }
  | { kind: "array"; length: number }
  | { kind: "function"; parameters: FunctionParameter[] };

/** A declarator being read. `derivations` run from the name outwards. */
interface Shape {
  name: Token | undefined;
  derivations: Derivation[];
  layout: Layout;
}

/** A parameter's type as the function sees it: arrays become pointers. */
export function decay({ type, space, isConst }: QualifiedType): DataType {
  return type.kind === "array" ? { kind: "pointer", space, isConst, target: type.element } : type;
}

/** `what` is how a message speaks of the thing declared, such as "a variable". */
export function parseDeclarator(parser: Parser, base: QualifiedType, what: string): Declarator {
  const shape: Shape = { name: undefined, derivations: [], layout: {} };
  parseShape(parser, shape, what);
  const { name, derivations, layout } = shape;
  if (derivations.length > LIMITS.nesting)
    parser.reporter.limit("nesting", parser.previous, "a type nests more than # deep");
  let { type, space, isConst } = base;
  for (let i = derivations.length - 1; i >= 0; i--) {
    const derivation = derivations[i] as Derivation;
    if (derivation.kind === "pointer") {
      type = { kind: "pointer", space, isConst, target: type };
      ({ space, isConst } = derivation);
    } else if (derivation.kind === "array") {
      // A length that cannot be worked out must not give a wrong layout, but a parameter has no use for it.
      const isUsable = derivation.length >= 0 || (i === 0 && what === "a parameter");
      type = isUsable
        ? { kind: "array", element: type, length: derivation.length }
        : { kind: "unknown", name: "array of unknown length" };
    }
  }
  const outermost = derivations[0];
  return {
    name,
    type,
    space,
    isConst,
    layout,
    parameters: outermost?.kind === "function" ? outermost.parameters : undefined,
  };
}

function parsePointer(parser: Parser, layout: Layout): Derivation {
  const pointer = { kind: "pointer" as const, space: "private" as AddressSpace, isConst: false };
  for (;;) {
    const { text } = parser.token;
    const wordClass = classify(text);
    if (wordClass === "attribute") skipAttribute(parser, layout);
    else if (wordClass === "modifier" || (wordClass === "reserved" && !standsAsName(parser))) {
      pointer.space = addressSpace(text) ?? pointer.space;
      pointer.isConst ||= text === "const";
      parser.advance();
    } else if (parser.token.kind === "name" && !wordClass && isUnknownQualifier(parser.peek()))
      parser.advance();
    else return pointer;
  }
}

/** Of two plain names in a row after a star, the first is a qualifier that only the driver knows. */
function isUnknownQualifier(next: Token): boolean {
  return next.kind === "name" && !next.startsLine && classify(next.text) === undefined;
}

function parseShape(parser: Parser, shape: Shape, what: string): void {
  const pointers: Derivation[] = [];
  while (parser.accept("*")) pointers.push(parsePointer(parser, shape.layout));
  const { token } = parser;
  const wordClass = classify(token.text);
  if (
    token.kind === "name" &&
    token.text !== SPLIT &&
    (wordClass === undefined || wordClass === "reserved")
  ) {
    shape.name = parser.advance();
    if (wordClass) parser.refuseName(token, parser.is("(") && what === "a variable" ? "a function" : what);
  } else if (token.text === "(" && (parser.peek().text === "*" || parser.peek(2).text === ")")) {
    const close = parser.at + token.reach;
    parser.descend();
    parser.advance();
    parseShape(parser, shape, what);
    scanUntil(parser, close);
    parser.advance();
    parser.ascend();
  }
  parseSuffixes(parser, shape);
  for (const pointer of pointers.reverse()) shape.derivations.push(pointer);
}

function parseSuffixes(parser: Parser, shape: Shape): void {
  for (;;) {
    const { token, at } = parser;
    const wordClass = token.kind === "name" ? classify(token.text) : undefined;
    if (token.text === "[") {
      scanBrackets(parser);
      const length = Number(constantValue(parser, at + 1, at + token.reach) ?? -1);
      shape.derivations.push({ kind: "array", length });
    } else if (token.text === "(")
      shape.derivations.push({ kind: "function", parameters: parseParameters(parser) });
    else if (wordClass === "attribute") skipAttribute(parser, shape.layout);
    else if (wordClass === "reserved" && shape.name && !beginsDeclaration(parser.peek())) {
      parser.refuseLateQualifier(parser.advance(), shape.name.text);
    } else return;
  }
}

/** A qualifier with a type after it begins the next declaration, after a macro or a missing semicolon. */
function beginsDeclaration(next: Token): boolean {
  const wordClass = classify(next.text);
  return next.kind === "name" && wordClass !== "reserved" && wordClass !== "attribute";
}

function parseParameters(parser: Parser): FunctionParameter[] {
  const close = parser.at + parser.token.reach;
  const parameters: FunctionParameter[] = [];
  parser.descend();
  parser.advance();
  while (parser.at < close) {
    const from = parser.at;
    const declarator = parseDeclarator(parser, parseSpecifiers(parser), "a parameter");
    parameters.push({ ...declarator, from, to: parser.at });
    let end = parser.at;
    while (end < close && parser.tokens[end]?.text !== ",") end += (parser.tokens[end] as Token).reach + 1;
    scanUntil(parser, end);
    parser.accept(",");
  }
  parser.advance();
  parser.ascend();
  return parameters;
}
