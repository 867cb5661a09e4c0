import { type Formula, parseFormula } from "../library/formula";
import { evaluate, isOperation } from "../plan/expression";

export type TypedNumber = { value: number } | { error: string };

function sumOf(formula: Formula): number {
  if (formula.kind === "number") return formula.value;
  if (formula.kind === "variable" || !isOperation(formula.name)) return Number.NaN;
  return evaluate([formula.name, ...formula.operands.map(sumOf)], {});
}

/** Digits with marks between them, as one plain decimal. Marks that fit no custom are left to fail later. */
function withoutMarks(digits: string): string {
  const grouped = /^([1-9]\d{0,2}([., '’_])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/.exec(digits);
  if (!grouped || /^\d+\.\d+$/.test(digits)) return digits.replace(/^(\d*),(\d+)$/, "$1.$2");
  return `${grouped[1]?.replace(/\D/g, "")}.${grouped[3] ?? 0}`;
}

/** Reads a number as people type one: `0.5`, `0,5`, `1 000 000`, `50%`, or a sum such as `1/3` or `2*pi`. */
export function parseTypedNumber(typed: string): TypedNumber {
  let text = typed.trim().replace(/\s+/g, " ");
  if (text === "") return { error: "Type a number." };
  // Between a function's brackets a comma parts its values.
  if (!/\b(min|max|pow) ?\(/i.test(text)) {
    const unclear = /(?<![\d.,' ’_]|\d )([1-9]\d{0,2}),(\d{3})(?![\d.,])/.exec(text.replace(/(\D) /g, "$1"));
    if (unclear) {
      const [whole, head, tail] = unclear;
      return { error: `${whole} could mean two things. Type ${head}${tail} or ${head}.${tail}.` };
    }
    text = text.replace(/,?\d+(?:[., '’_]\d+)*/g, withoutMarks);
  }
  const parsed = parseFormula(text.replace(/^(.*\d) ?%$/, "($1)/100"));
  const value = "formula" in parsed ? sumOf(parsed.formula) : Number.NaN;
  if (Number.isNaN(value)) return { error: `"${typed.trim()}" is not a number or a sum such as 1/3.` };
  return Number.isFinite(Math.fround(value)) ? { value } : { error: `${typed.trim()} is too large.` };
}
