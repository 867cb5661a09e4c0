import type { Argument, Call, Parameter } from "../../scribble/parse/syntax";
import { spell, type Token } from "../../scribble/token";
import { KEYWORD_PREFIX } from "../imported/sockets";
import type { SocketSpec } from "../schema";

const NUMBER = String.raw`[-+]? ?(?:(?:\d+\.\d*|\.\d+|\d+(?=e))(?:e[-+]?\d+)?f?|0|[1-9]\d*)`;
const FLOAT = new RegExp(`^${NUMBER}$`, "i");
const POINT = new RegExp(String.raw`^qb_point_([23])D ?\((${NUMBER}(?: ?, ?${NUMBER})+)\)$`, "i");

const numberIn = (text: string): number => Number.parseFloat(text.replaceAll(" ", "")) + 0;

/** As it was written, with macros by their names. Nothing if a macro reaches beyond it. */
function writtenText({ tokens, from, to }: Argument): string | undefined {
  const written: Token[] = [];
  for (let at = from; at < to;) {
    const token = tokens[at] as Token;
    const use = token.expansion?.use;
    if (use && (use.from !== at || use.to > to)) return undefined;
    if (token.kind !== "trivia") written.push(...(use?.written ?? [token]));
    at = use?.to ?? at + 1;
  }
  return spell(written);
}

/** A slider's ends: round numbers, with room on both sides of the value. */
function rangeAround(numbers: readonly number[], least: number): Pick<SocketSpec, "min" | "max"> {
  const max = Math.max(least, Number((4 * Math.max(...numbers.map(Math.abs))).toPrecision(1)));
  return { min: numbers.length === 1 && (numbers[0] as number) > 0 ? 0 : -max, max };
}

/** A slider, where the text is a literal that a slider can give the parameter exactly. */
function sliderFor({ type, before }: Parameter, text: string): Omit<SocketSpec, "key" | "label"> | undefined {
  // A constant may be the length of an array, which cannot be a live value.
  if (before.some((token) => token.text === "const") && !(type.kind === "scalar" && type.name === "float"))
    return undefined;
  const [, length, list] = POINT.exec(text) ?? [];
  const numbers = (list ?? text).split(",").map(numberIn);
  if (!numbers.every((number) => Number.isFinite(Math.fround(number)))) return undefined;
  if (list && numbers.length === Number(length))
    return { type: length === "2" ? "point" : "vector", default: numbers, ...rangeAround(numbers, 2) };
  if (type.kind !== "scalar" || !FLOAT.test(text)) return undefined;
  const [value = 0] = numbers;
  if (type.name === "float")
    return { type: "number", default: value, ...rangeAround(numbers, value ? 0 : 1) };
  const isInteger =
    /^u?(char|short|int|long)$/.test(type.name) && !/[.ef]/i.test(text) && Math.abs(value) < 2 ** 31;
  return isInteger ? { type: "integer", default: value, ...rangeAround(numbers, 10) } : undefined;
}

function fieldFor(parameter: Parameter, text: string): Omit<SocketSpec, "key" | "label"> {
  const { type } = parameter;
  if (type.kind === "scalar" && type.name === "bool" && /^(true|false|0|1)$/.test(text))
    return { type: "toggle", default: text === "true" || text === "1" };
  return sliderFor(parameter, text) ?? { type: "text", default: text };
}

/**
 * A socket for each argument in the order written, then a slider for each keyword that was left at a
 * literal default. Nothing if the arguments cannot be told apart in the text.
 */
export function callSocketSpecs(call: Call, stream: readonly Token[]): SocketSpec[] | undefined {
  const { parameters = [] } = call.callee ?? {};
  const given = call.arguments
    .filter(({ value }) => value.tokens === stream)
    .map(({ parameter, value }) => ({ parameter, text: writtenText(value) }));
  // An empty list passes each positional its own name, and pixels bring their three companions.
  if (call.arguments.length === 0) {
    for (const parameter of parameters) {
      const isCompanion = parameters
        .slice(Math.max(0, parameter.index - 3), parameter.index)
        .some((each) => each.pixelFormat);
      if (!parameter.isKeyword && !isCompanion) given.push({ parameter, text: parameter.name });
    }
  }
  for (const parameter of parameters) {
    const text = parameter.fallback && writtenText(parameter.fallback);
    const isGiven = call.arguments.some((argument) => argument.parameter === parameter);
    if (text && !isGiven && fieldFor(parameter, text).type !== "text") given.push({ parameter, text });
  }
  const specs: SocketSpec[] = [];
  for (const { parameter, text } of given) {
    const { name, isKeyword } = parameter;
    if (!text || (isKeyword && !/^\w{1,80}$/.test(name))) return undefined;
    const key = isKeyword ? KEYWORD_PREFIX + name : `arg.${specs.length + 1}`;
    specs.push({ key, label: name, ...fieldFor(parameter, text) });
  }
  return specs;
}
