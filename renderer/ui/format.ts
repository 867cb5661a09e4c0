const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function formatDuration(ms: number): string {
  if (ms >= 1000) return `${threeDigits.format(ms / 1000)} s`;
  return `${ms < 1 ? ms.toFixed(2) : threeDigits.format(ms)} ms`;
}

export function formatCount(count: number): string {
  return compact.format(count);
}

export function formatBytes(byteLength: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(byteLength, 1)) / 3));
  return `${threeDigits.format(byteLength / 1000 ** power)} ${["B", "kB", "MB", "GB"][power]}`;
}

/** The shortest decimal that reads back as this 32-bit float. Whole numbers are printed in full. */
export function formatFloat(value: number): string {
  if (!Number.isFinite(value) || Number.isInteger(value)) return String(value);
  for (let digits = 1; digits < 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === Math.fround(value)) return String(rounded);
  }
  return value.toPrecision(9);
}
