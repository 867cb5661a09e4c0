import { type Expression, evaluate, evaluateIfKnown, type Parameters } from "#shared/plan/expression";
import type { KernelArgument, RunPlan, Step, Task } from "#shared/plan/types";
import { flattenSteps } from "#shared/protocol/plan-steps";
import type { Site } from "../failure";

/** What a task's steps touch. */
export interface TaskShape {
  writes: Set<string>;
  /** The buffers that it uses and does not write. */
  reads: Set<string>;
  /** The parameters that its own steps set. */
  sets: Set<string>;
  /** Its first launch, which takes the blame for its buffers. */
  site: Site;
}

export function shapeOf(task: Task): TaskShape {
  const writes = new Set(task.writes);
  const reads = new Set(task.reads);
  const sets = new Set<string>();
  let site: Site | undefined;
  for (const step of flattenSteps(task.steps)) {
    if (step.kind === "launch") {
      site ??= step;
      for (const argument of step.arguments) if (argument.kind === "buffer") reads.add(argument.buffer);
    } else if (step.kind === "measure") {
      reads.add(step.buffer);
      sets.add(step.parameter);
    } else if (step.kind === "repeat") {
      sets.add(step.index);
      for (const name of step.swaps.flat()) writes.add(name);
    } else if (step.kind === "recall") {
      writes.add(step.buffer);
      reads.add(step.initial);
    } else {
      reads.add(step.next);
    }
  }
  for (const name of writes) reads.delete(name);
  return { writes, reads, sets, site: site ?? {} };
}

/** Evaluates as much of an expression as the known parameters allow. */
export function fold(
  expression: Expression,
  parameters: Parameters,
  unknown?: ReadonlySet<string>,
): Expression {
  if (typeof expression === "number") return expression;
  if (typeof expression === "string") {
    const isKnown = Object.hasOwn(parameters, expression) && !unknown?.has(expression);
    return isKnown ? (parameters[expression] as number) : expression;
  }
  const [operation, ...operands] = expression;
  const folded = [operation, ...operands.map((operand) => fold(operand, parameters, unknown))] as const;
  return folded.every((part, index) => index === 0 || typeof part === "number")
    ? evaluate(folded, {})
    : folded;
}

/** The share of the progress bar for a step that is expected to be long. A plain one has 1. */
const LONG_STEP_WEIGHT = 20;

/** A rough guess at the time that steps take, against others of the plan. */
export function weightOf(steps: readonly Step[], parameters: Parameters): number {
  const known = (count: Expression = 1): number =>
    Math.min(1e6, evaluateIfKnown(count, parameters) ?? LONG_STEP_WEIGHT) || 1;
  const weigh = (step: Step): number => {
    if (step.kind === "repeat") return Math.max(1, known(step.count)) * weightOf(step.steps, parameters);
    return step.kind === "launch"
      ? Math.max(step.progress ? LONG_STEP_WEIGHT : 1, known(step.loops?.steps))
      : 1;
  };
  return steps.reduce((sum, step) => sum + weigh(step), 0) || 1;
}

export interface SignatureContext {
  plan: RunPlan;
  parameters: Parameters;
  /** Identifies a program's source and flags. */
  programKey(name: string): string;
  /** Identifies what a buffer holds before the task runs. */
  contents(buffer: string): unknown;
  /** The job's epoch and frame. */
  moment: unknown;
}

/** Text that is the same for two runs of a task only if they give the same result. */
export function signatureOf(task: Task, shape: TaskShape, context: SignatureContext): string {
  const { plan, parameters } = context;
  // As text, because JSON would write NaN and the infinities alike, and drop the sign of zero.
  const print = (expression: Expression): string => {
    if (typeof expression === "object") return `(${expression.map(print).join(" ")})`;
    return Object.is(expression, -0) ? "-0" : String(expression);
  };
  const value = (expression: Expression): string => print(fold(expression, parameters, shape.sets));

  const describeArgument = (argument: KernelArgument): unknown => {
    if (argument.kind === "value") return { ...argument, components: argument.components.map(value) };
    if (argument.kind === "values") return argument.words.map((word) => word.type + value(word.value));
    return argument.kind === "local" ? value(argument.byteLength) : argument;
  };
  const describeStep = (step: Step): unknown => {
    if (step.kind === "repeat")
      return { ...step, count: value(step.count), steps: step.steps.map(describeStep) };
    if (step.kind !== "launch") return step.kind === "measure" ? step : [step, context.moment];
    const defines = Object.entries(plan.programs[step.program]?.defines ?? {});
    return {
      ...step,
      text: [context.programKey(step.program), defines.map(([name, define]) => [name, value(define)])],
      arguments: step.arguments.map(describeArgument),
      global: step.global.map(value),
      local: step.local?.map(value),
    };
  };
  const sizes = [...shape.writes].map((name) => {
    const buffer = plan.buffers[name];
    return [name, buffer && value(buffer.byteLength), buffer?.image];
  });
  const contents = [...shape.reads, ...shape.writes].map(context.contents);
  return JSON.stringify([task.steps.map(describeStep), sizes, contents]);
}
