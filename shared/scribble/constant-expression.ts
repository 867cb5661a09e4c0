import { LIMITS } from "./limits";
import type { Token } from "./token";

/** C's preprocessor arithmetic: 64 bits, signed unless an operand is unsigned. */
interface Value {
  bits: bigint;
  unsigned: boolean;
}

type Word = Pick<Token, "kind" | "text">;

const PRECEDENCE = new Map(
  ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"].flatMap((operators, rank) =>
    operators.split(" ").map((operator) => [operator, rank + 1] as const),
  ),
);

const ESCAPES: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

function wrap(bits: bigint, unsigned = false): Value {
  return { bits: unsigned ? BigInt.asUintN(64, bits) : BigInt.asIntN(64, bits), unsigned };
}

function truth(condition: boolean): Value {
  return wrap(condition ? 1n : 0n);
}

function literal({ kind, text }: Word): Value | undefined {
  if (kind === "character") {
    const inner = text.slice(1, -1);
    if (/^\\x[\da-f]{1,8}$/i.test(inner)) return wrap(BigInt(`0${inner.slice(1)}`));
    if (/^\\[0-7]{1,3}$/.test(inner)) return wrap(BigInt(`0o${inner.slice(1)}`));
    const escaped = inner.startsWith("\\") ? ESCAPES[inner.charAt(1)] : undefined;
    return inner ? wrap(BigInt(escaped ?? inner.charCodeAt(inner.length - 1))) : undefined;
  }
  const [, digits, suffix = ""] =
    /^(0x[\da-f]{1,32}|0b[01]{1,64}|0[0-7]{0,32}|[1-9]\d{0,31})([ul]{0,3})$/i.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const bits = BigInt(digits.replace(/^0(?=\d)/, "0o"));
  return wrap(bits, /u/i.test(suffix) || bits >= 2n ** 63n);
}

/** Nothing for a division by zero. */
function apply(operator: string, left: Value, right: Value): Value | undefined {
  const unsigned = left.unsigned || right.unsigned;
  const a = wrap(left.bits, unsigned).bits;
  const b = wrap(right.bits, unsigned).bits;
  switch (operator) {
    case "||":
      return truth(a !== 0n || b !== 0n);
    case "&&":
      return truth(a !== 0n && b !== 0n);
    case "==":
      return truth(a === b);
    case "!=":
      return truth(a !== b);
    case "<":
      return truth(a < b);
    case ">":
      return truth(a > b);
    case "<=":
      return truth(a <= b);
    case ">=":
      return truth(a >= b);
    case "|":
      return wrap(a | b, unsigned);
    case "^":
      return wrap(a ^ b, unsigned);
    case "&":
      return wrap(a & b, unsigned);
    case "<<":
      return wrap(left.bits << (b & 63n), left.unsigned);
    case ">>":
      return wrap(left.bits >> (b & 63n), left.unsigned);
    case "+":
      return wrap(a + b, unsigned);
    case "-":
      return wrap(a - b, unsigned);
    case "*":
      return wrap(a * b, unsigned);
    default:
      return b === 0n ? undefined : wrap(operator === "/" ? a / b : a % b, unsigned);
  }
}

/** The value of an integer constant expression, or nothing if `words` are not one. */
export function evaluate(
  words: readonly Word[],
  lookUp: (name: string) => bigint | undefined,
): bigint | undefined {
  let at = 0;
  let depth = 0;
  let failed = false;

  function fail(): Value {
    failed = true;
    at = words.length;
    return wrap(0n);
  }

  function accept(text: string): boolean {
    if (words[at]?.text !== text) return false;
    at++;
    return true;
  }

  // `counts` is false in an operand that short-circuiting passes over, where dividing by zero is allowed.
  function operand(counts: boolean): Value {
    const word = words[at++];
    if (!word) return fail();
    if (word.text === "(") {
      const value = expression(0, counts);
      return accept(")") ? value : fail();
    }
    if (word.kind === "name") {
      const value = lookUp(word.text);
      return value === undefined ? fail() : wrap(value);
    }
    if (!/^[-+~!]$/.test(word.text)) return literal(word) ?? fail();
    const { bits, unsigned } = expression(Number.POSITIVE_INFINITY, counts);
    if (word.text === "!") return truth(bits === 0n);
    return wrap(word.text === "-" ? -bits : word.text === "~" ? ~bits : bits, unsigned);
  }

  function expression(above: number, counts: boolean): Value {
    if (++depth > LIMITS.nesting) return fail();
    let left = operand(counts);
    for (;;) {
      const operator = words[at]?.text ?? "";
      const rank = PRECEDENCE.get(operator) ?? 0;
      if (rank <= above) break;
      at++;
      const settled = operator === (left.bits === 0n ? "&&" : "||");
      left = apply(operator, left, expression(rank, counts && !settled)) ?? (counts ? fail() : left);
    }
    if (above === 0 && accept("?")) {
      const chosen = left.bits !== 0n;
      const yes = expression(0, counts && chosen);
      const no = accept(":") ? expression(0, counts && !chosen) : fail();
      left = wrap((chosen ? yes : no).bits, yes.unsigned || no.unsigned);
    }
    depth--;
    return left;
  }

  const { bits } = expression(0, true);
  return failed || at < words.length ? undefined : bits;
}
