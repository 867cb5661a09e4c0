import { InvalidArgumentError } from "commander";
import { DOCUMENT_LIMITS } from "#shared/graph/file/limits";
import { ADDRESS_FORM, parseServerAddress } from "#shared/protocol/servers";
import type { Size } from "../host/media/picture";
import type { FrameRange } from "../host/media/write-frames";

export type Assignment = readonly [name: string, text: string];

export interface RunOptions {
  output?: string;
  size?: Size;
  quality?: number;
  device?: string[];
  remote?: string[];
  timeout?: number;
  json?: boolean;
  trace?: string;
  poem?: string[];
  global?: number[];
  local?: number[];
  arg?: Assignment[];
  set?: Assignment[];
  frames?: FrameRange;
  depth?: 8 | 16;
  resume?: boolean;
  /** False with `--no-graph`. */
  graph: boolean;
}

/** `setTimeout` counts milliseconds in 31 bits. */
const MAX_SECONDS = 2_000_000;

function refuse(expectation: string): never {
  throw new InvalidArgumentError(`Expected ${expectation}.`);
}

function wholeNumbers(parts: string[], min: number, max: number): number[] | undefined {
  const numbers = parts.map((part) => (/^\s*\d+\s*$/.test(part) ? Number(part) : Number.NaN));
  return numbers.every((number) => number >= min && number <= max) ? numbers : undefined;
}

export function parseDimensions(text: string): number[] {
  const lengths = wholeNumbers(text.split(/[,x×]/i), 1, Number.MAX_SAFE_INTEGER);
  return lengths && lengths.length <= 3
    ? lengths
    : refuse("one to three whole numbers from 1, such as 64,64");
}

export function parseSize(text: string): Size {
  const { pictureSide } = DOCUMENT_LIMITS;
  const [width, height, ...rest] = wholeNumbers(text.split(/[,x×*]/i), 1, pictureSide) ?? [];
  if (width && height && rest.length === 0) return { width, height };
  return refuse(`a width and a height from 1 to ${pictureSide}, such as 1920x1080`);
}

export function parseFrames(text: string): FrameRange {
  const { frameCount } = DOCUMENT_LIMITS;
  const [first, last = first, ...rest] = wholeNumbers(text.split(/\.\.|-/), 0, frameCount) ?? [];
  if (first !== undefined && last !== undefined && first <= last && rest.length === 0) return { first, last };
  return refuse(`a frame from 0 to ${frameCount}, or a first and a last, such as 0..59`);
}

export function parseSeconds(text: string): number {
  const seconds = Number(text.replace(/,(?=\d{1,2}$)/, "."));
  return seconds > 0 && seconds <= MAX_SECONDS
    ? seconds
    : refuse(`seconds, above 0 and up to ${MAX_SECONDS}`);
}

export function parseQuality(text: string): number {
  return wholeNumbers([text], 1, 100)?.[0] ?? refuse("a whole number from 1 to 100");
}

export function parseDepth(text: string): 8 | 16 {
  return text === "8" ? 8 : text === "16" ? 16 : refuse("8 or 16");
}

export function addName(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export function addServer(text: string, earlier: string[] = []): string[] {
  return [...new Set([...earlier, parseServerAddress(text) ?? refuse(ADDRESS_FORM)])];
}

export function addAssignment(text: string, earlier: Assignment[] = []): Assignment[] {
  const split = text.indexOf("=");
  if (split < 1) refuse("name=value");
  return [...earlier, [text.slice(0, split).trim(), text.slice(split + 1)]];
}
