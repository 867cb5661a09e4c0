import type { RunPlan } from "#shared/plan/types";
import type { TaskShape } from "./task-shape";

/** Smaller buffers keep their memory to the end of the job. */
export const SHARED_BYTES = 2 ** 20;

/** The first and the last task that use each buffer. */
export class Lifetimes {
  private readonly starts: string[][];
  private readonly ends: string[][];
  /** Those that have their memory from before the first task. */
  private readonly lasting: Set<string>;

  constructor({ buffers, outputs }: RunPlan, shapes: readonly TaskShape[]) {
    const continued = Object.keys(buffers).filter((name) => buffers[name]?.continued);
    const used = shapes.map(({ reads, writes }) => [...reads, ...writes]);
    const unseen = (seen: Set<string>) => (names: string[]) =>
      names.filter((name) => !seen.has(name) && seen.add(name));
    const results = outputs.map(({ buffer }) => buffer);
    this.lasting = new Set(continued);
    this.starts = [...used, results].map(unseen(new Set(continued)));
    this.ends = used
      .toReversed()
      .map(unseen(new Set([...continued, ...results])))
      .reverse();
  }

  endingWith(taskIndex: number): readonly string[] {
    return this.ends[taskIndex] ?? [];
  }

  /** The most that is held at once, of the buffers whose sizes are known. */
  peakBytes(sizes: ReadonlyMap<string, number>): number {
    const total = (names: Iterable<string>, least = 0): number =>
      [...names]
        .map((name) => sizes.get(name) ?? 0)
        .reduce((sum, size) => (size < least ? sum : sum + size), 0);
    let held = total(this.lasting);
    let peak = held;
    for (const [index, names] of this.starts.entries()) {
      held += total(names);
      peak = Math.max(peak, held);
      held -= total(this.endingWith(index), SHARED_BYTES);
    }
    return peak;
  }
}
