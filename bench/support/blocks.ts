/**
 * The sum of each channel over each square of a picture, with the channels of one square together. Grain cancels
 * out in them. Squares at the right and the bottom may be smaller.
 */
export function blockSums(levels: Uint8Array, width: number, side: number, channelCount = 4): number[] {
  const across = Math.ceil(width / side);
  const sums: number[] = [];
  for (const [index, level] of levels.entries()) {
    const pixel = Math.floor(index / channelCount);
    const block = Math.floor(pixel / width / side) * across + Math.floor((pixel % width) / side);
    const at = block * channelCount + (index % channelCount);
    sums[at] = (sums[at] ?? 0) + level;
  }
  return sums;
}

/** How far each of those sums lies from its match in another RGBA picture of the same size. */
export function blockDistances(a: Uint8Array, b: Uint8Array, width: number, side: number): number[] {
  const others = blockSums(b, width, side);
  return blockSums(a, width, side).map((sum, at) => Math.abs(sum - (others[at] as number)));
}
