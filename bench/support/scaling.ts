import { printBudgets } from "./report";

export interface Cost {
  ms: number;
  /** Over every process that took part. Other work on the machine changes it far less than `ms`. */
  cpuMs: number;
  peakMegabytes?: number;
}

/**
 * Ten times the work may cost this many times more. Caches and garbage collection alone make a plain copy of a
 * graph grow 17 to 30 times, and quadratic work grows a hundred.
 */
const MOST_GROWTH = 30;
/** A time this short is mostly noise, so its growth says nothing. */
const NOTICEABLE_MS = 50;

/** Words on the command line pick the rows whose names hold one of them. */
export function isWanted(work: string): boolean {
  const words = process.argv.slice(2);
  return words.length === 0 || words.some((word) => work.toLowerCase().includes(word.toLowerCase()));
}

export function check(condition: unknown, fault: string): asserts condition {
  if (!condition) throw new Error(`Wrong result: ${fault}.`);
}

export const columns = (work: string, cells: readonly (string | number | undefined)[]): string =>
  `  ${work.padEnd(44)}${cells
    .map((cell) => (typeof cell === "number" ? cell.toFixed(cell < 10 ? 1 : 0) : (cell ?? "")).padStart(9))
    .join("")}`.trimEnd();

export function printScalingTitle(title: string): void {
  console.log(`\n${title}`);
  console.log(
    columns("", ["1x ms", "10x ms", "ratio", "1x CPU", "10x CPU", "ratio", "1x MB", "10x MB", "ratio"]),
  );
}

const growths: { work: string; value: number }[] = [];

/** One row: a piece of work at its usual size, and at ten times that. */
export function printScaling(work: string, usual: Cost, large: Cost): void {
  const growth = (key: keyof Cost): number => (usual[key] ? (large[key] ?? 0) / usual[key] : 0);
  const cells = (["ms", "cpuMs", "peakMegabytes"] as const).flatMap((key) =>
    usual[key] ? [usual[key], large[key], `${growth(key).toFixed(1)}x`] : ["", "", ""],
  );
  console.log(columns(work, cells));
  // Other work on the machine inflates the first, and V8's threads the second.
  const inTime = large.ms > NOTICEABLE_MS ? Math.min(growth("ms"), growth("cpuMs") || Infinity) : 0;
  growths.push({ work, value: Math.max(inTime, growth("peakMegabytes")) });
}

export async function compareSizes(
  work: string,
  usualSize: number,
  costAt: (size: number) => Promise<Cost>,
): Promise<void> {
  if (isWanted(work)) printScaling(work, await costAt(usualSize), await costAt(10 * usualSize));
}

/** Judges the rows so far by the one whose time or memory grew the most. */
export function printSteepestGrowth(): void {
  const [steepest] = growths.splice(0).sort((a, b) => b.value - a.value);
  if (!steepest) return;
  const work = `steepest growth: ${steepest.work}`;
  printBudgets("Ten times the work", [
    { work, value: steepest.value, unit: "times the cost", most: MOST_GROWTH },
  ]);
}
