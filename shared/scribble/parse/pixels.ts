import { type Token, tokenAt } from "../token";
import type { Argument, Reference } from "./syntax";

const PREFIX = "quibble_pixels_";

const ELEMENT_TYPES = new Map([
  ["prgb888", "quibble_pcolor_rgb888"],
  ["prgba8888", "quibble_pcolor_rgba8888"],
  ["rgb888", "quibble_color_rgb888"],
  ["rgba8888", "quibble_color_rgba8888"],
]);

export const PIXEL_TYPES = [...ELEMENT_TYPES.keys()].map((format) => PREFIX + format);

/** What follows a pixel parameter's name in the names of the three ints that go with it. */
export const COMPANIONS = ["_color_type", "_width", "_height"];

/** F, if the word is `quibble_pixels_F` for any F at all. */
export function pixelFormat(word: string): string | undefined {
  return word.startsWith(PREFIX) ? word.slice(PREFIX.length) : undefined;
}

export function elementType(format: string): string | undefined {
  return ELEMENT_TYPES.get(format);
}

/** The argument that the bare name `pixels` implies for one of its companions. */
export function companionArgument(pixels: Reference, suffix: string): Argument {
  const token: Token = tokenAt(pixels.token, "name", pixels.name + suffix);
  const bare = { ...pixels, name: token.text, token };
  token.mark = bare;
  return { tokens: [token], from: 0, to: 1, token, bare };
}
