import jsep from "jsep";

/** A parsed formula. `name` is an operator or a function from `FUNCTION_ARITIES`. */
export type Formula =
  | { kind: "number"; value: number }
  | { kind: "variable"; name: string }
  | { kind: "apply"; name: string; operands: Formula[] };

export type ParsedFormula = { formula: Formula; names: string[] } | { error: string };

export const MAX_FORMULA_LENGTH = 2000;

const arity = (count: number, names: string): [string, number][] =>
  names.split(" ").map((name) => [name, count]);

export const FUNCTION_ARITIES: ReadonlyMap<string, number> = new Map([
  ...arity(1, "sin cos tan asin acos atan sinh cosh tanh exp log log2 sqrt abs sign floor ceil round fract"),
  ...arity(2, "atan2 pow min max mod hypot step"),
  ...arity(3, "clamp mix smoothstep if"),
]);

const CONSTANTS: ReadonlyMap<string, number> = new Map([
  ["pi", Math.PI],
  ["π", Math.PI],
  ["tau", 2 * Math.PI],
]);

const OPERATORS: ReadonlyMap<string, string> = new Map([
  ...["+", "-", "*", "/", "<", ">", "<=", ">=", "==", "!=", "&&", "||"].map((sign): [string, string] => [
    sign,
    sign,
  ]),
  ["%", "mod"],
  ["^", "pow"],
  ["**", "pow"],
]);

// In a formula ^ raises to a power, so it binds tightest and from the right.
jsep.addBinaryOp("^", 11, true);
jsep.addBinaryOp("**", 11, true);

class FormulaError extends Error {}

const apply = (name: string, ...operands: Formula[]): Formula => ({ kind: "apply", name, operands });

function convertCall({ callee, arguments: operands }: jsep.CallExpression): Formula {
  const name = callee.type === "Identifier" ? String(callee.name).toLowerCase() : "";
  const count = FUNCTION_ARITIES.get(name);
  if (count === undefined) {
    throw new FormulaError(
      name ? `"${name}" is not a function. To multiply, write ${name}*(…).` : "Write * to multiply.",
    );
  }
  if (operands.length !== count)
    throw new FormulaError(`${name} takes ${count} ${count > 1 ? "values" : "value"}.`);
  return apply(name, ...operands.map(convert));
}

function convertName(name: string): Formula {
  const value = CONSTANTS.get(name.toLowerCase());
  if (value !== undefined) return { kind: "number", value };
  if (FUNCTION_ARITIES.has(name)) throw new FormulaError(`${name} is a function: write ${name}(…).`);
  if (!/^[A-Za-z]\w{0,40}$/.test(name) || name === "formula" || name in Object.prototype) {
    throw new FormulaError(`"${name}" cannot be a name here. Use plain letters and digits.`);
  }
  return { kind: "variable", name };
}

function convert(expression: jsep.Expression): Formula {
  const node = expression as jsep.CoreExpression;
  switch (node.type) {
    case "Literal":
      if (typeof node.value === "number" && Number.isFinite(Math.fround(node.value))) {
        return { kind: "number", value: node.value };
      }
      throw new FormulaError(`${node.raw} is not a number that a formula can hold.`);
    case "Identifier":
      return convertName(node.name);
    case "CallExpression":
      return convertCall(node);
    case "ConditionalExpression":
      return apply("if", ...[node.test, node.consequent, node.alternate].map(convert));
    case "BinaryExpression": {
      const name = OPERATORS.get(node.operator);
      if (name) return apply(name, convert(node.left), convert(node.right));
      throw new FormulaError(`Formulas have no ${node.operator} sign.`);
    }
    case "Compound":
      throw new FormulaError(
        node.body.length === 0
          ? "The formula is empty."
          : "Two values stand side by side. Write * to multiply, and a point in decimals.",
      );
    default:
      throw new FormulaError("A formula holds only numbers, names, signs and functions.");
  }
}

// A sign binds as in mathematics, where -x^2 is -(x^2), and not as in JavaScript.
jsep.removeAllUnaryOps();
jsep.hooks.add("gobble-token", function signedOperand(env) {
  if (this.char !== "-" && this.char !== "+") return;
  const sign = this.char;
  this.index++;
  const power = (): jsep.Expression => {
    const base = this.gobbleToken() || this.throwError(`A value must follow ${sign}`);
    this.gobbleSpaces();
    const operator = /^(\^|\*\*)/.exec(this.expr.slice(this.index))?.[0];
    if (!operator) return base as jsep.Expression;
    this.index += operator.length;
    return { type: "BinaryExpression", operator, left: base as jsep.Expression, right: power() };
  };
  env.node = {
    type: "BinaryExpression",
    operator: sign,
    left: { type: "Literal", value: 0, raw: "0" },
    right: power(),
  };
});

function namesIn(formula: Formula): string[] {
  if (formula.kind === "apply") return formula.operands.flatMap(namesIn);
  return formula.kind === "variable" ? [formula.name] : [];
}

/** Reads a formula into a closed set of operations, so that its text never reaches generated code. */
export function parseFormula(text: string): ParsedFormula {
  if (text.length > MAX_FORMULA_LENGTH)
    return { error: `A formula is at most ${MAX_FORMULA_LENGTH} characters long.` };
  try {
    const formula = convert(jsep(text.replaceAll("−", "-").replace(/[×·]/g, "*").replaceAll("÷", "/")));
    return { formula, names: [...new Set(namesIn(formula))] };
  } catch (error) {
    if (error instanceof FormulaError) return { error: error.message };
    if (error instanceof Error && "description" in error) return { error: `${error.message}.` };
    throw error;
  }
}
