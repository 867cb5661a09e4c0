/** What a kernel's last launch says about the time of its next. */
export class KernelTiming {
  private last?: { msPerItem: number; values: readonly number[] };

  record(msPerItem: number, values: readonly number[]): void {
    this.last = { msPerItem, values };
  }

  /**
   * A cautious guess, or nothing before the first launch. Any value passed to the kernel may be a count
   * of steps or a radius, so the guess grows with the square of the one that grew most.
   */
  msPerItem(values: readonly number[]): number | undefined {
    if (!this.last) return undefined;
    let growth = 1;
    for (const [index, value] of values.entries()) {
      const ratio = Math.abs(value) / Math.max(1, Math.abs(this.last.values[index] ?? 0));
      if (ratio > growth) growth = ratio;
    }
    return this.last.msPerItem * Math.min(growth, 1e6) ** 2;
  }
}
