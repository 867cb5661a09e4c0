import { locate } from "../source";
import { spell, type Token } from "../token";
import type { DataType, Kernel } from "../types";
import { addressSpace, classify, SPLIT } from "../words";
import { type Declarator, decay, type FunctionParameter, parseDeclarator } from "./declarators";
import { scanExpression } from "./expressions";
import { EXTERNAL, type Parser } from "./parser";
import { parseSpecifiers, type Specifiers } from "./specifiers";
import { parseCompound } from "./statements";

/** Whether the statement at hand is a declaration. Types that only the driver knows are told by shape. */
export function startsDeclaration(parser: Parser): boolean {
  const { token } = parser;
  if (token.kind !== "name" || token.text === SPLIT) return false;
  const wordClass = classify(token.text);
  const next = parser.peek();
  if (wordClass === "reserved") return next.kind === "name";
  if (wordClass) return wordClass !== "statement" && wordClass !== "operator";
  if (next.kind === "name") return classify(next.text) !== "statement" && next.text !== SPLIT;
  if (next.text !== "*") return next.text === "(" && parser.typeNamed(token.text) !== undefined;
  const known = parser.local(token.text) ?? parser.fileNames.get(token.text);
  if (known) return known.meaning !== undefined;
  let ahead = 1;
  while (parser.peek(ahead).text === "*" || classify(parser.peek(ahead).text) === "modifier") ahead++;
  return parser.peek(ahead).kind === "name" && /^[=;,[]$/.test(parser.peek(ahead + 1).text);
}

/** The type that a typedef names, with what its attributes add. */
function typedefType(specifiers: Specifiers, { name, type, layout }: Declarator): DataType {
  const { vectorLength, alignment } = { ...specifiers.layout, ...layout };
  if (type.kind === "scalar" && vectorLength)
    return { kind: "vector", element: type.name, length: vectorLength };
  if (type.kind !== "struct" && type.kind !== "union") return type;
  type.name ??= name?.text;
  return alignment ? { ...type, alignment } : type;
}

function checkLocalStorage(parser: Parser, from: number, name: Token): void {
  const { open } = parser;
  if (!open || (open.definition.kind === "poem" && parser.site.scope === open.definition.body.scope)) return;
  const qualifier = parser.tokens
    .slice(from, parser.at)
    .findLast(({ text }) => addressSpace(text) === "local");
  const message = `__local storage such as "${name.text}" can only be declared at a poem's outermost level`;
  parser.reporter.error("misplaced-local", qualifier ?? name, message, {
    hint: "Declare it there; verses and stanzas can then take it by pointer or use it by name.",
  });
}

function declare(parser: Parser, specifiers: Specifiers, declarator: Declarator, name: Token): void {
  if (specifiers.isTypedef) {
    const meaning = {
      type: typedefType(specifiers, declarator),
      space: declarator.space,
      isConst: declarator.isConst,
    };
    parser.declare(name, name.text, { kind: "type", meaning });
  } else if (!declarator.parameters) parser.declare(name, name.text, { kind: "value" });
  else if (parser.site.scope) parser.mark(name, EXTERNAL);
  else parser.declare(name, name.text, { kind: "function" });
}

/**
 * Reads a declaration up to its semicolon, or a whole function at file scope. Adds a kernel
 * function to `kernels`. False if it was a function, which has no semicolon.
 */
export function parseDeclaration(parser: Parser, kernels?: Map<Token, Kernel>): boolean {
  const from = parser.at;
  const specifiers = parseSpecifiers(parser);
  do {
    const declarator = parseDeclarator(parser, specifiers, specifiers.isTypedef ? "a type" : "a variable");
    const { name, parameters } = declarator;
    if (!name) break;
    declare(parser, specifiers, declarator, name);
    if (parameters && kernels && parser.is("{")) {
      if (specifiers.isKernel) kernels.set(name, describeKernel(parser, name, parameters));
      parser.pushScope();
      for (const parameter of parameters)
        if (parameter.name) parser.declareLocal(parameter.name, parameter.name.text);
      parseCompound(parser, 0, false);
      parser.popScope();
      return false;
    }
    if (declarator.space === "local" && !specifiers.isTypedef) checkLocalStorage(parser, from, name);
    if (!parser.accept("=")) continue;
    if (parser.is(";") && !parser.token.dormant) parser.expected("an expression");
    scanExpression(parser, ",");
  } while (parser.accept(","));
  return true;
}

function describeKernel(parser: Parser, name: Token, parameters: FunctionParameter[]): Kernel {
  return {
    name: name.text,
    location: locate(name),
    parameters: parameters.flatMap((parameter) => {
      if (!parameter.name) return [];
      const tokens = parser.tokens
        .slice(parameter.from, parameter.to)
        .filter((token) => token !== parameter.name);
      return { name: parameter.name.text, typeText: spell(tokens), type: decay(parameter) };
    }),
  };
}
