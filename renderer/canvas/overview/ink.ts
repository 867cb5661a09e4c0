const resolved = new Map<string, string>();

/** A 2D context knows neither variables nor themes, so the page works each colour out once. */
export function ink(color: string): string {
  const key = `${document.documentElement.dataset.theme} ${color}`;
  if (!resolved.has(key)) {
    const sample = document.body.appendChild(document.createElement("i"));
    sample.style.color = color;
    resolved.set(key, getComputedStyle(sample).color);
    sample.remove();
  }
  return resolved.get(key) as string;
}

export const mix = (tint: string, percent: number, base: string): string =>
  ink(`color-mix(in srgb, ${tint} ${percent}%, var(--surface-${base}))`);
