const OPERATIONS = {
  "+": (a: number, b: number): number => a + b,
  "-": (a: number, b: number): number => a - b,
  "*": (a: number, b: number): number => a * b,
  "/": (a: number, b: number): number => a / b,
  "<": (a: number, b: number): number => Number(a < b),
  if: (condition: number, yes: number, no: number): number => (condition ? yes : no),
  min: Math.min,
  max: Math.max,
  floor: Math.floor,
  ceil: Math.ceil,
  pow: Math.pow,
  sqrt: Math.sqrt,
  log2: Math.log2,
} satisfies Record<string, (...operands: number[]) => number>;

export type Operation = keyof typeof OPERATIONS;

/** A number, the name of a parameter, or an operation on expressions. Evaluated in double precision. */
export type Expression = number | string | readonly [Operation, ...Expression[]];

export type Parameters = Readonly<Record<string, number>>;

export function isOperation(name: string): name is Operation {
  return Object.hasOwn(OPERATIONS, name);
}

export function evaluate(expression: Expression, parameters: Parameters): number {
  if (typeof expression === "number") return expression;
  if (typeof expression === "string") {
    if (!Object.hasOwn(parameters, expression)) throw new Error(`The plan has no parameter "${expression}".`);
    return parameters[expression] as number;
  }
  const [operation, ...operands] = expression;
  const apply: (...values: number[]) => number = OPERATIONS[operation];
  return apply(...operands.map((operand) => evaluate(operand, parameters)));
}

/** The names of the parameters that an expression reads. */
export function parametersOf(expression: Expression): string[] {
  if (typeof expression === "number") return [];
  if (typeof expression === "string") return [expression];
  const [, ...operands] = expression;
  return operands.flatMap(parametersOf);
}

/** Nothing where it needs a length that the device has yet to compute. */
export function evaluateIfKnown(expression: Expression, parameters: Parameters): number | undefined {
  return parametersOf(expression).every((name) => Object.hasOwn(parameters, name))
    ? evaluate(expression, parameters)
    : undefined;
}

export const rounded = (value: Expression): Expression => operate("floor", operate("+", value, 0.5));

/** An operation, or its result where that needs no parameter. */
export function operate(operation: Operation, ...operands: Expression[]): Expression {
  const expression: Expression = [operation, ...operands];
  return operands.every((operand) => typeof operand === "number") ? evaluate(expression, {}) : expression;
}

export function product(factors: readonly Expression[]): Expression {
  const [first = 1, ...rest] = factors.filter((factor) => factor !== 1);
  return rest.reduce<Expression>((result, factor) => operate("*", result, factor), first);
}
