import type { PoemProfile } from "../protocol/preview";
import { median, spread, sum } from "./statistics";

const MAX_SAMPLES = 31;
/** A draft, the full picture and a few undo steps. */
const MAX_SERIES = 6;
/** After an edit, a time this many times the median, or this fraction of it, starts the figures afresh. */
const EDIT_RATIO = 1.3;

/** A poem's figures, or the totals of a group's. */
export interface NodeFigures {
  node: string;
  kernels: PoemProfile[];
  /** The median of `samples`. */
  ms: number;
  spreadMs: number;
  /** Of the whole frame, from 0 to 1. */
  share: number;
  /** Its recent times with this code at this size, oldest first. */
  samples: readonly number[];
  /** Of its largest kernel, times that kernel's passes. */
  itemCount: number;
  /** None of its kernels ran this time. */
  cached: boolean;
}

interface Series {
  samples: number[];
  /** What `record` was last given as the version of the graph. */
  version: unknown;
}

function byNode(profile: readonly PoemProfile[]): Map<string, PoemProfile[]> {
  const kernels = new Map<string, PoemProfile[]>();
  for (const kernel of profile) kernels.getOrInsert(kernel.node, []).push(kernel);
  return kernels;
}

/** Times are comparable only while the code, the sizes and the launch are the same. */
const signatureOf = (kernels: readonly PoemProfile[]): string =>
  kernels
    .map(({ programKey, itemCount, passCount, local }) => [programKey, itemCount, passCount, local])
    .join();

const msOf = (kernels: readonly PoemProfile[]): number => sum(kernels.map(({ ms }) => ms));

/** The recent times of each poem on one device. */
export class ProfileHistory {
  private series = new Map<string, Map<string, Series>>();

  /** `version` is any value that changes when the graph is edited. */
  record(profile: readonly PoemProfile[], version: unknown): void {
    for (const [node, kernels] of byNode(profile)) {
      const own = this.series.getOrInsertComputed(node, () => new Map<string, Series>());
      const signature = signatureOf(kernels);
      const known = own.get(signature);
      if (known && kernels.every(({ cached }) => cached)) continue;
      const ms = msOf(kernels);
      const ratio = known && known.version !== version ? ms / median(known.samples) : 1;
      // A slider may be a count of steps, and then the earlier times are no longer true.
      const kept = ratio > EDIT_RATIO || ratio < 1 / EDIT_RATIO ? [] : (known?.samples ?? []);
      own.delete(signature);
      own.set(signature, { samples: [...kept.slice(1 - MAX_SAMPLES), ms], version });
      for (const old of [...own.keys()].slice(0, -MAX_SERIES)) own.delete(old);
    }
  }

  /** For each poem of a run, in the order that they ran. */
  figures(profile: readonly PoemProfile[]): NodeFigures[] {
    const poems = [...byNode(profile)].map(([node, kernels]) => {
      const samples = this.series.get(node)?.get(signatureOf(kernels))?.samples ?? [msOf(kernels)];
      const itemCount = Math.max(...kernels.map((kernel) => kernel.itemCount * kernel.passCount));
      const cached = kernels.every((kernel) => kernel.cached);
      return { node, kernels, samples, itemCount, cached, ms: median(samples), spreadMs: spread(samples) };
    });
    const totalMs = sum(poems.map(({ ms }) => ms));
    return poems.map((poem) => ({ ...poem, share: totalMs > 0 ? poem.ms / totalMs : 0 }));
  }
}

/** Several poems as one, such as those of a group. */
export function totalOf(node: string, poems: readonly NodeFigures[]): NodeFigures {
  const length = Math.min(MAX_SAMPLES, ...poems.map(({ samples }) => samples.length));
  const add = (pick: (poem: NodeFigures) => number): number => sum(poems.map(pick));
  return {
    node,
    kernels: poems.flatMap(({ kernels }) => kernels),
    ms: add(({ ms }) => ms),
    spreadMs: Math.hypot(...poems.map(({ spreadMs }) => spreadMs)),
    share: add(({ share }) => share),
    samples: Array.from({ length }, (_, index) => add(({ samples }) => samples.at(index - length) ?? 0)),
    itemCount: Math.max(0, ...poems.map(({ itemCount }) => itemCount)),
    cached: poems.every(({ cached }) => cached),
  };
}
