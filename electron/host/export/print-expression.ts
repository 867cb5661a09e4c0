import { type Expression, evaluate, type Operation, parametersOf } from "#shared/plan/expression";

const PRECEDENCE: Partial<Record<Operation, number>> = { "+": 1, "-": 1, "*": 2, "/": 2 };

export interface Spelling {
  number(value: number): string;
  parameter(name: string): string;
  /** For an operation that is not arithmetic. */
  call(operation: Operation, operands: string[]): string;
}

/** An expression in infix form, with the parentheses that keep its order of evaluation. */
export function printExpression(expression: Expression, spelling: Spelling, tightness = 0): string {
  if (typeof expression === "string") return spelling.parameter(expression);
  if (typeof expression === "number" || parametersOf(expression).length === 0)
    return spelling.number(evaluate(expression, {}));
  const [operation, ...operands] = expression;
  const precedence = PRECEDENCE[operation];
  const parts = operands.map((operand, index) =>
    printExpression(operand, spelling, precedence ? precedence + Number(index > 0) : 0),
  );
  if (!precedence) return spelling.call(operation, parts);
  const text = parts.join(` ${operation} `);
  return precedence < tightness ? `(${text})` : text;
}

/** A document's text for a C comment or message: nothing in it can end either, or splice a line. */
export function inertText(text: string): string {
  return text.replace(/[^\p{L}\p{N} .,:;'()[\]<>=+|/@_-]/gu, " ");
}
