import equal from "fast-deep-equal";
import type { Expression } from "../plan/expression";
import type { Launch, RunPlan } from "../plan/types";
import type { DeviceInfo, Tuning } from "../protocol/engine";
import { mapLaunches } from "../protocol/plan-steps";

/** Sums, sorts and code with barriers fix their own work groups. */
export function isTunable({ padded, exactLocal, program }: Launch, { programs }: RunPlan): boolean {
  return padded === true && !exactLocal && Array.isArray(programs[program]?.defines.QB_LANES);
}

function substitute(expression: Expression, old: Expression | undefined, value: number): Expression {
  if (equal(expression, old)) return value;
  if (typeof expression !== "object") return expression;
  const [operation, ...operands] = expression;
  return [operation, ...operands.map((operand) => substitute(operand, old, value))];
}

/** The plan with other lanes and work groups for some of its programs, by name. */
export function withTunings(plan: RunPlan, tunings: ReadonlyMap<string, Tuning>): RunPlan {
  const programs = { ...plan.programs };
  const tune = (launch: Launch): Launch[] => {
    const tuning = tunings.get(launch.program);
    const program = plan.programs[launch.program];
    if (!tuning || !program || !isTunable(launch, plan)) return [launch];
    programs[launch.program] = { ...program, defines: { ...program.defines, QB_LANES: tuning.lanes } };
    const global = launch.global.map((size) => substitute(size, program.defines.QB_LANES, tuning.lanes));
    return [{ ...launch, global, local: tuning.local }];
  };
  const tasks = plan.tasks.map((task) => ({ ...task, steps: mapLaunches(task.steps, tune) }));
  return { ...plan, tasks, programs };
}

/** A processor fills its vector units with lanes; a graphics card does that with work items. */
export function lanesToTry({ type }: DeviceInfo): number[] {
  return type === "cpu" ? [16, 32, 64, 128, 256, 512] : [1, 2, 4, 8];
}

const CPU_GROUPS = [
  [[1], [4], [16], [64]],
  [
    [1, 1],
    [4, 1],
    [1, 4],
    [4, 4],
    [1, 16],
  ],
];

const GPU_GROUPS = [
  [[32], [64], [128], [256], [512], [1024]],
  [
    [8, 8],
    [16, 8],
    [16, 16],
    [32, 2],
    [32, 4],
    [32, 8],
    [32, 16],
    [64, 2],
    [64, 4],
    [128, 1],
    [256, 1],
  ],
];

export function workGroupsToTry({ type, maxWorkGroupSize }: DeviceInfo, dimensionCount: number): number[][] {
  const groups = (type === "cpu" ? CPU_GROUPS : GPU_GROUPS)[dimensionCount - 1] ?? [];
  return groups.filter(([across = 1, down = 1]) => across * down <= maxWorkGroupSize);
}
