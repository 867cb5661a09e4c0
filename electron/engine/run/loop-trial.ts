import { type Expression, evaluate, type Parameters } from "#shared/plan/expression";
import type { KernelArgument, Launch } from "#shared/plan/types";
import type { Device } from "../devices";
import { refuse } from "../failure";
import type { Kernel } from "../programs/program";

/** So few steps are over long before any device's limit, whatever the loop holds. */
const SAFE_STEPS = 10_000;
/** The share of the device's limit that the smallest slice may take. */
const ALLOWED_SHARE = 0.75;
/** Each trial takes about this many times the steps of the one before. */
const GROWTH = 3;

/** Slices divide a launch's items but not the loops of one item, which must fit the limit by themselves. */
export function needsTrial(kernel: Kernel, steps: number, { launchLimitMs }: Device): boolean {
  return launchLimitMs !== undefined && steps > Math.max(SAFE_STEPS, kernel.triedSteps);
}

/** The launch with no loop's count above `most`. */
function shorten(launch: Launch, most: number): Launch {
  const { steps = 1, counts = [] } = launch.loops ?? {};
  const lowered = new Set(counts.map((count) => JSON.stringify(count)));
  const lower = (value: Expression): Expression =>
    lowered.has(JSON.stringify(value)) ? ["min", value, most] : value;
  const lowerWithin = (value: Expression): Expression =>
    typeof value === "object" && lower(value) === value
      ? [value[0], ...value.slice(1).map(lowerWithin)]
      : lower(value);
  const lowerArgument = (argument: KernelArgument): KernelArgument => {
    if (argument.kind === "value") return { ...argument, components: argument.components.map(lower) };
    if (argument.kind !== "values") return argument;
    return { ...argument, words: argument.words.map(({ type, value }) => ({ type, value: lower(value) })) };
  };
  return {
    ...launch,
    arguments: launch.arguments.map(lowerArgument),
    loops: { steps: lowerWithin(steps), counts },
  };
}

/**
 * Refuses a launch whose loops would make the driver reset the device. `time` runs its smallest slice,
 * with ever longer loops. A loop may end early, so only a trial that was itself slow is held against it.
 */
export async function refuseLongLoops(
  launch: Launch,
  kernel: Kernel,
  { info, launchLimitMs = 0 }: Device,
  parameters: Parameters,
  time: (shortened: Launch) => Promise<number>,
): Promise<void> {
  const stepsOf = ({ loops }: Launch): number => evaluate(loops?.steps ?? 1, parameters);
  const allSteps = stepsOf(launch);
  const allowedMs = ALLOWED_SHARE * launchLimitMs;
  for (let most = 1, wanted = SAFE_STEPS / GROWTH; ; most *= 1.1) {
    const shortened = shorten(launch, Math.ceil(most));
    const steps = stepsOf(shortened);
    if (steps >= allSteps) break;
    if (steps < wanted) continue;
    const ms = await time(shortened);
    const stepsThatFit = (steps * allowedMs) / ms;
    if (stepsThatFit >= allSteps) break;
    if (ms * GROWTH > allowedMs) {
      const [asked, fitting] = [Math.ceil(allSteps), Number(stepsThatFit.toPrecision(1))].map((count) =>
        count.toLocaleString("en-US"),
      );
      refuse(
        "launch",
        `Each item of "${launch.kernel}" loops up to ${asked} times, but only about ${fitting} fit into the ${launchLimitMs / 1000} s ` +
          `after which the driver resets ${info.name}. Use fewer steps and more items, put the loop in Passes, or choose the processor.`,
        launch,
      );
    }
    wanted = steps * GROWTH;
  }
  kernel.triedSteps = allSteps;
}
