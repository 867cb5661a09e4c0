import type { Difference, SmallPicture } from "../protocol/analysis";
import type { OutputData } from "../protocol/engine";
import { VIEW_OUTPUT } from "../protocol/preview";

export function pictureIn(outputs: readonly OutputData[]): SmallPicture | undefined {
  const view = outputs.find(({ name }) => name === VIEW_OUTPUT);
  const [width = 1, height = 1] = view?.shape ?? [];
  return view && { width, height, bytes: view.bytes };
}

function numbersIn({ format, bytes }: OutputData): Int32Array | Float32Array {
  const { buffer } = new Uint8Array(bytes);
  return format === "integer" || format === "toggle" ? new Int32Array(buffer) : new Float32Array(buffer);
}

/** Values that cannot be subtracted, such as NaN beside a number or lists of two lengths, differ wholly. */
function valueError(reference: OutputData, other: OutputData | undefined): number {
  if (other?.bytes.length !== reference.bytes.length) return 1;
  const [expected, actual] = [numbersIn(reference), numbersIn(other)];
  let scale = Number.MIN_VALUE;
  let largest = 0;
  for (const [index, value] of expected.entries()) {
    const found = actual[index] as number;
    if (Number.isFinite(value)) scale = Math.max(scale, Math.abs(value));
    if (!Object.is(value, found)) largest = Math.max(largest, Math.abs(value - found));
  }
  return Number.isNaN(largest) ? 1 : Math.min(1, largest / scale);
}

/** Even one step shows clearly, and large ones go from amber to red. */
const markOf = (step: number): number[] =>
  step === 0 ? [0, 0, 0, 255] : [255, Math.max(0, 200 - 4 * step), 40, 255];

export function differenceOf(reference: readonly OutputData[], other: readonly OutputData[]): Difference {
  const errors = reference
    .filter(({ name }) => name !== VIEW_OUTPUT)
    .map((output) =>
      valueError(
        output,
        other.find(({ name }) => name === output.name),
      ),
    );
  const difference: Difference = { pixelCount: 0, largestStep: 0, largestValueError: Math.max(0, ...errors) };
  const [expected, actual] = [pictureIn(reference), pictureIn(other)];
  if (!expected || !actual) return difference;
  const bytes = new Uint8Array(expected.bytes.length);
  for (let offset = 0; offset < bytes.length; offset += 4) {
    let step = 0;
    for (let at = offset; at < offset + 4; at++)
      step = Math.max(step, Math.abs((expected.bytes[at] as number) - (actual.bytes[at] ?? 0)));
    bytes.set(markOf(step), offset);
    difference.pixelCount += Number(step > 0);
    difference.largestStep = Math.max(difference.largestStep, step);
  }
  return difference.pixelCount > 0 ? { ...difference, map: { ...expected, bytes } } : difference;
}
