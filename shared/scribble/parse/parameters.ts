import { type ParameterRange, splitParameters } from "../parameter-list";
import { didYouMean } from "../reporter";
import { closingIndex, type Token, tokenAt } from "../token";
import type { DataType } from "../types";
import { classify } from "../words";
import { parseArgument } from "./arguments";
import { decay, parseDeclarator } from "./declarators";
import type { Parser } from "./parser";
import { COMPANIONS, companionArgument, elementType, PIXEL_TYPES, pixelFormat } from "./pixels";
import { parseSpecifiers } from "./specifiers";
import type { Definition, Parameter } from "./syntax";

type Declared = Pick<Parameter, "before" | "after" | "type" | "asArray" | "pixelFormat"> & { name: Token };

/** Tokens for `text`, which has a space between words; `~` at the start of a word means no space before it. */
function words(at: Token, text: string): Token[] {
  return text.split(" ").map((word) => {
    const bare = word.replace(/^~/, "");
    return tokenAt(at, /^\w/.test(bare) ? "name" : "punctuator", bare, bare === word ? " " : "");
  });
}

/** Rewrites the declaration of an array as that of a pointer to its first element. */
function asPointer(name: Token, before: Token[], after: Token[]): { before: Token[]; after: Token[] } {
  if (after[0]?.text !== "[") {
    // The array is behind a typedef, so its element type can only be named through it.
    return {
      before: [
        ...words(name, "__typeof__ ~( ~( ~* ~("),
        ...before,
        ...words(name, "* ~) ~0 ~) ~[ ~0 ~] ~) *"),
      ],
      after,
    };
  }
  const rest = after.slice(closingIndex(after, 0) + 1);
  if (rest[0]?.text === "[")
    return { before: [...before, ...words(name, "( ~*")], after: [...words(name, "~)"), ...rest] };
  return { before: [...before, ...words(name, before.at(-1)?.text === "*" ? "~*" : "*")], after: rest };
}

function readPixels(
  parser: Parser,
  before: Token[],
  at: number,
  format: string,
): Pick<Declared, "before" | "type"> | undefined {
  const word = before[at] as Token;
  const element = elementType(format);
  const target = element && parser.typeNamed(element)?.type;
  if (!element || !target) {
    const message = element
      ? `"${word.text}" needs the type "${element}"`
      : `there is no pixel type "${word.text}"`;
    const hint = element
      ? 'Add @include "QB/colors.qbl".'
      : (didYouMean(word.text, PIXEL_TYPES) ?? `They are ${PIXEL_TYPES.join(", ")}.`);
    parser.reporter.error("bad-pixel-type", word, message, { hint });
    return undefined;
  }
  const replacement = words(word, `__global ${element} *`);
  parser.refer(replacement[1] as Token);
  const isConst = before.some((token) => token.text === "const");
  return {
    before: [...before.filter((token) => token !== word), ...replacement],
    type: { kind: "pointer", space: "global", isConst, target },
  };
}

function readDeclaration(
  parser: Parser,
  definition: Definition,
  range: ParameterRange,
): Declared | undefined {
  const first = parser.token;
  const owner = `${definition.kind} "${definition.name}"`;
  const isBare = range.declarationEnd === range.from + 1 && first.kind === "name" && !classify(first.text);
  if (isBare && definition.kind !== "poem")
    return { name: parser.advance(), before: [], after: [], type: { kind: "unknown", name: "" } };
  const specifiers = parseSpecifiers(parser);
  const declarator = parseDeclarator(parser, specifiers, "a parameter");
  const { name } = declarator;
  if (name && !specifiers.hasType) {
    if (!classify(name.text))
      parser.reporter.error("bad-parameter", name, `parameter "${name.text}" of ${owner} needs a type`);
    return undefined;
  }
  if (!name || parser.at !== range.declarationEnd) {
    if (name && classify(parser.token.text) === "reserved")
      parser.refuseLateQualifier(parser.token, name.text);
    else
      parser.expected(
        name
          ? `"${range.isKeyword ? "=" : ","}" after parameter "${name.text}"`
          : `a parameter's name in ${owner}`,
      );
    return undefined;
  }
  const before = parser.all.slice(first.index, name.index);
  const after = parser.all.slice(name.index + 1, parser.previous.index + 1);
  const pixelsAt = before.findIndex(
    (token) => pixelFormat(token.text) !== undefined && !parser.typeNamed(token.text),
  );
  const format = pixelFormat(before[pixelsAt]?.text ?? "");
  if (format !== undefined) {
    const pixels = readPixels(parser, before, pixelsAt, format);
    return pixels && { name, after, pixelFormat: format, ...pixels };
  }
  const type = decay(declarator);
  if (declarator.type.kind === "array")
    return { name, type, asArray: { before, after }, ...asPointer(name, before, after) };
  if (declarator.space === "local") {
    const message = `parameter "${name.text}" of ${owner} must be a pointer to use __local storage`;
    parser.reporter.error("misplaced-local", name, message);
  }
  return { name, before, after, type };
}

function addParameter(
  parser: Parser,
  definition: Definition,
  { name, ...declared }: Declared,
  isKeyword: boolean,
  fallback: Parameter["fallback"],
): void {
  const variable = parser.declareLocal(name, name.text);
  const parameter = {
    ...declared,
    name: name.text,
    index: definition.parameters.length,
    variable,
    isKeyword,
    fallback,
  };
  definition.isBroken ||= definition.parameterNamed.has(name.text);
  definition.parameters.push(parameter);
  definition.parameterNamed.set(name.text, parameter);
}

const INT: DataType = { kind: "scalar", name: "int" };

/** What is wrong with how a parameter is separated from the others, if anything. */
function findFault(
  parser: Parser,
  definition: Definition,
  range: ParameterRange,
  name: string,
): [string, string?] | undefined {
  const separator = (at: number): string | undefined => parser.tokens[at]?.text;
  if (!range.isKeyword) {
    const isLast = separator(range.to + 1) === ")" || separator(range.to + 1) === "|";
    return separator(range.to) === ";" && !isLast
      ? [`expected "," or "|" after parameter "${name}"`]
      : undefined;
  }
  if (definition.kind === "poem")
    return [
      `poem "${definition.name}" cannot have keyword "${name}"`,
      "A kernel's arguments all come from the host.",
    ];
  if (range.to <= range.declarationEnd + 1)
    return [`keyword "${name}" needs a default`, `Write "${name} = value;".`];
  if (separator(range.to) === ",") return [`expected ";" after keyword "${name}"`];
  return separator(range.from - 1) === "," ? [`expected "|" before keyword "${name}"`] : undefined;
}

function readParameter(parser: Parser, definition: Definition, range: ParameterRange): boolean {
  parser.moveTo(range.from);
  const declared = readDeclaration(parser, definition, range);
  if (!declared) return false;
  const { name } = declared;
  const fault = findFault(parser, definition, range, name.text);
  if (fault) {
    parser.reporter.error("bad-parameter", name, fault[0], { hint: fault[1] });
    return false;
  }
  const fallback = range.isKeyword && parser.accept("=") ? parseArgument(parser, range.to) : undefined;
  if (declared.pixelFormat && fallback && !fallback.bare) {
    parser.reporter.error(
      "bad-parameter",
      fallback.token,
      `the default of pixel parameter "${name.text}" must be a bare name`,
    );
    return false;
  }
  addParameter(parser, definition, declared, range.isKeyword, fallback);
  for (const suffix of declared.pixelFormat ? COMPANIONS : []) {
    const companion = {
      name: tokenAt(name, "name", name.text + suffix),
      before: words(name, "int"),
      after: [],
      type: INT,
    };
    addParameter(
      parser,
      definition,
      companion,
      range.isKeyword,
      fallback?.bare && companionArgument(fallback.bare, suffix),
    );
  }
  return true;
}

/** Reads the parameter list that opens at the current token, declaring them in the current scope. */
export function parseParameters(parser: Parser, definition: Definition): void {
  const open = parser.at;
  for (const range of splitParameters(parser.tokens, open, open + parser.token.reach)) {
    if (readParameter(parser, definition, range)) continue;
    definition.isBroken = true;
    return;
  }
}
