/** A colour value from three, four, six or eight digits, with or without the `#`. */
export function fromHex(text: string): number[] | undefined {
  const digits = /^#?([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.exec(text.trim())?.[1];
  const pairs = (digits && digits.length < 6 ? digits.replace(/./g, "$&$&") : digits)
    ?.padEnd(8, "f")
    .match(/../g);
  return pairs?.map((pair) => Number((Number.parseInt(pair, 16) / 255).toFixed(4)));
}
