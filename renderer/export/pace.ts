export interface Mark {
  ms: number;
  fraction: number;
}

/** Some kernels cross their share of the bar far sooner than others, so only the recent pace counts. */
const RECENT_MS = 6000;

/** With a new mark, and without those that it makes too old. The first is then just `RECENT_MS` old, or more. */
export function recentMarks(marks: readonly Mark[], mark: Mark): Mark[] {
  const first = marks.findLastIndex(({ ms }) => ms <= mark.ms - RECENT_MS);
  return [...marks.slice(Math.max(0, first)), mark];
}

/** Nothing until there is enough to go by. */
export function secondsLeft(marks: readonly Mark[]): number | undefined {
  const [first, last] = [marks[0], marks.at(-1)];
  if (!first || !last || last.ms - first.ms < RECENT_MS) return undefined;
  if (last.fraction <= first.fraction || last.fraction >= 1) return undefined;
  return (((last.ms - first.ms) / 1000) * (1 - last.fraction)) / (last.fraction - first.fraction);
}
