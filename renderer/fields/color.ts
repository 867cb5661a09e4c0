import { clamp } from "./track-pointer";

/** Red, green, blue and alpha in sRGB, from 0 to 1. */
export type Color = readonly number[];

export function toHex(color: Color): string {
  const pairs = color.map((channel) =>
    Math.round(clamp(channel, 0, 1) * 255)
      .toString(16)
      .padStart(2, "0"),
  );
  return `#${pairs.join("").replace(/(?<=.{6})ff$/, "")}`;
}

/** Ramps blend in linear light, as the kernels do. A stop is its position, then its colour. */
export function rampCss(stops: readonly (readonly number[])[]): string {
  const parts = stops.map(([position = 0, ...color]) => `${toHex(color)} ${position * 100}%`);
  return `linear-gradient(to right in srgb-linear, ${[parts[0], ...parts].join(", ")})`;
}
