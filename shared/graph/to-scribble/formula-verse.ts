import { type Formula, parseFormula } from "../../library/formula";
import { readLibrary } from "../../library/library";
import type { NodeDefinition } from "../../library/types";
import { fail } from "../../protocol/diagnostic-error";
import type { FlatNode } from "../flat/flat-graph";
import { floatLiteral } from "./literals";

const PRECEDENCE: Record<string, number> = { "+": 1, "-": 1, "*": 2, "/": 2 };
const COMPARISONS = ["<", ">", "<=", ">=", "==", "!="];
const LARGEST_MULTIPLIED_POWER = 32;

/** `around` is the precedence below which the result needs brackets. */
function print(formula: Formula, around = 0): string {
  if (formula.kind === "number") return floatLiteral(formula.value);
  if (formula.kind === "variable") return `in_${formula.name}`;
  const { name, operands } = formula;
  const [first, second] = operands as [Formula, Formula];
  const precedence = PRECEDENCE[name];
  if (precedence) {
    const text = `${print(first, precedence)} ${name} ${print(second, precedence + 1)}`;
    return precedence < around ? `(${text})` : text;
  }
  const [a, b, c] = operands.map((operand) => print(operand));
  if (COMPARISONS.includes(name)) return `(float)(${a} ${name} ${b})`;
  if (name === "&&" || name === "||") return `(float)(${a} != 0.0f ${name} ${b} != 0.0f)`;
  if (name === "if") return `(${a} != 0.0f ? ${b} : ${c})`;
  const power = name === "pow" && second.kind === "number" ? second.value : Number.NaN;
  if (Number.isInteger(power) && power <= LARGEST_MULTIPLIED_POWER) return `qb_pow_whole(${a}, ${power})`;
  return `qb_${name}(${[a, b, c].slice(0, operands.length).join(", ")})`;
}

function hash(text: string): string {
  let bits = 0n;
  for (const character of text)
    bits = BigInt.asUintN(40, (bits ^ BigInt(character.charCodeAt(0))) * 0x01000193n + 0x9e3779b97fn);
  return bits.toString(36);
}

const made = new Map<string, NodeDefinition>();
const MAX_REMEMBERED = 4096;

/** The verse for a Formula node. It is named after its content, so equal formulas share one. */
export function formulaVerse(node: FlatNode, text: string): NodeDefinition {
  const known = made.get(text);
  if (known) return known;
  const parsed = parseFormula(text);
  if ("error" in parsed)
    return fail("bad-formula", `${node.label}: ${parsed.error}`, { node: node.origin, socket: "formula" });
  const body = print(parsed.formula);
  const name = `formula_${hash(body)}`;
  const parameters = [...parsed.names.map((key) => `float in_${key}`), "float *result"];
  const scribble = [
    "/**",
    " * Formula",
    ...parsed.names.map((key) => ` * @in in_${key} [key ${key}]`),
    " */",
    `__verse ${name}(${parameters.join(", ")}){`,
    `    *result = ${body};`,
    "}",
  ].join("\n");
  const definition = readLibrary([{ path: "formula", text: scribble, origin: "built-in" }]).definitions.get(
    name,
  ) as NodeDefinition;
  if (made.size >= MAX_REMEMBERED) made.clear();
  made.set(text, definition);
  return definition;
}
