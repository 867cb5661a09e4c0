import type { Step } from "../plan/types";

/** Every step once, each repeat followed by the steps inside it. */
export function flattenSteps(steps: readonly Step[]): Step[] {
  return steps.flatMap((step) => (step.kind === "repeat" ? [step, ...flattenSteps(step.steps)] : [step]));
}
