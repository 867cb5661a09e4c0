export interface Cost {
  ms: number;
  /** Over every process that took part. Other work on the machine changes it far less than `ms`. */
  cpuMs: number;
  peakMegabytes?: number;
}

/** Ten times the work may cost this many times more, which leaves room for sorting and for caches. */
const MOST_GROWTH = 15;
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

/** One row: a piece of work at its usual size, and at ten times that. */
export function printScaling(work: string, usual: Cost, large: Cost): void {
  const growth = (key: keyof Cost): number => (large[key] ?? Number.NaN) / (usual[key] ?? Number.NaN);
  const cells = (["ms", "cpuMs", "peakMegabytes"] as const).flatMap((key) =>
    usual[key] ? [usual[key], large[key], `${growth(key).toFixed(1)}x`] : [usual[key], large[key], ""],
  );
  const outgrows =
    (large.cpuMs > NOTICEABLE_MS && Math.min(growth("ms"), growth("cpuMs")) > MOST_GROWTH) ||
    growth("peakMegabytes") > MOST_GROWTH;
  console.log(columns(work, cells) + (outgrows ? "   GROWS FASTER THAN ITS JOB" : ""));
}
