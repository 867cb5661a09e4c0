import type { Launch, Step } from "../plan/types";

/** Every step once, each repeat followed by the steps inside it. */
export function flattenSteps(steps: readonly Step[]): Step[] {
  return steps.flatMap((step) => (step.kind === "repeat" ? [step, ...flattenSteps(step.steps)] : [step]));
}

export function launchesIn(steps: readonly Step[]): Launch[] {
  return flattenSteps(steps).filter((step) => step.kind === "launch");
}

/** The steps with each launch, at any depth, replaced by those that `replace` gives. */
export function mapLaunches(steps: readonly Step[], replace: (launch: Launch) => Launch[]): Step[] {
  return steps.flatMap((step): Step[] => {
    if (step.kind === "repeat") return [{ ...step, steps: mapLaunches(step.steps, replace) }];
    return step.kind === "launch" ? replace(step) : [step];
  });
}
