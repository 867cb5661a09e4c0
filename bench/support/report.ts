export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.floor(sorted.length / 2)] ?? Number.NaN;
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/**
 * The median milliseconds that each contender reports. They take turns, so that a noisy moment hits them
 * alike, and the first turn, which builds and warms up, is left out.
 */
export async function race(
  rounds: number,
  contenders: readonly (() => Promise<number>)[],
): Promise<number[]> {
  const times = contenders.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, contender] of contenders.entries()) times[index]?.push(await contender());
  }
  return times.map((each) => median(each.slice(1)));
}

const figure = (value: number): string => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));

export interface Comparison {
  work: string;
  oursMs: number;
  /** Absent when the peer is not installed. */
  peerMs?: number;
  /** The least `peerMs / oursMs` that meets the goal. */
  target?: number;
}

/** A figure that has a target. `all.ts` gathers them into its summary. */
export interface Verdict {
  work: string;
  measured: string;
  target: string;
  isMet: boolean;
}

function announce(verdict: Verdict): string {
  process.send?.(verdict);
  return `${verdict.measured} (target ${verdict.target}${verdict.isMet ? "" : ", MISSED"})`;
}

/** A ratio to a peer as text, judged against the least that meets the goal. */
export function judgeRatio(work: string, ratio: number, least?: number): string {
  const measured = `${figure(ratio)}x`;
  if (least === undefined) return measured;
  return announce({ work, measured, target: `${figure(least)}x`, isMet: ratio >= least });
}

export function printComparisons(title: string, peer: string, rows: readonly Comparison[]): void {
  console.log(`\n${title}`);
  for (const { work, oursMs, peerMs, target } of rows) {
    const against =
      peerMs === undefined
        ? ""
        : `   ${peer} ${figure(peerMs).padStart(6)} ms   ${judgeRatio(`${work}, against ${peer}`, peerMs / oursMs, target)}`;
    console.log(`  ${work.padEnd(36)} ours ${figure(oursMs).padStart(6)} ms${against}`);
  }
}

/** A figure whose goal is a bound and not a peer: give `most` or `least`. */
export interface Budget {
  work: string;
  value: number;
  unit: string;
  most?: number;
  least?: number;
}

export function printBudgets(title: string, rows: readonly Budget[]): void {
  console.log(`\n${title}`);
  for (const { work, value, unit, most = Infinity, least = -Infinity } of rows) {
    const target = most < Infinity ? `at most ${figure(most)}` : `at least ${figure(least)}`;
    const isMet = value >= least && value <= most;
    console.log(
      `  ${work.padEnd(36)} ${announce({ work, measured: `${figure(value)} ${unit}`, target, isMet })}`,
    );
  }
}
