const MAX_SAMPLES = 12;

interface Sample {
  msPerItem: number;
  values: readonly number[];
}

/** Any value passed to a kernel may be a count of steps or a radius, so time may grow as its square. */
function predict(sample: Sample, values: readonly number[]): number {
  let growth = 1;
  for (let index = 0; index < values.length; index++) {
    const ratio = Math.abs(values[index] as number) / Math.max(1, Math.abs(sample.values[index] ?? 0));
    if (ratio > growth) growth = ratio;
  }
  return sample.msPerItem * Math.min(growth, 1e6) ** 2;
}

/**
 * What a kernel's past launches say about the time of its next. It keeps several, because the passes of
 * a reduction or a sort launch one kernel at very different sizes and values.
 */
export class KernelTiming {
  private samples: Sample[] = [];

  record(ms: number, itemCount: number, values: readonly number[]): void {
    const latest = { msPerItem: ms / itemCount, values };
    // A tiny launch is mostly overhead, and no reason to doubt what a large one showed.
    const wasWrong = (sample: Sample): boolean => ms > 1 && predict(sample, values) < latest.msPerItem / 2;
    const addsNothing = (sample: Sample): boolean => predict(latest, sample.values) <= 2 * sample.msPerItem;
    const kept = this.samples.filter((sample) => !wasWrong(sample) && !addsNothing(sample));
    this.samples = [latest, ...kept].slice(0, MAX_SAMPLES);
  }

  /** A cautious guess, or nothing before the first launch. */
  msPerItem(values: readonly number[]): number | undefined {
    return this.samples.length > 0
      ? Math.min(...this.samples.map((sample) => predict(sample, values)))
      : undefined;
  }
}
