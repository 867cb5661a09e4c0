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
