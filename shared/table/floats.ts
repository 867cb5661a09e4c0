/** A 32-bit float in full if it is whole or has at most nine digits, else in as few as read back as it. */
export function formatFloat(value: number): string {
  if (Number.isSafeInteger(value) || Number(value.toPrecision(9)) === value) return String(value);
  // Above the denormals a float holds any six digits, so fewer would give the same number.
  for (let digits = Math.abs(value) > 1e-37 ? 6 : 1; digits <= 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === Math.fround(value)) return String(rounded);
  }
  return String(value);
}

/** Every float, and every midpoint between two, is a whole multiple of 2 to the minus this. */
const FINEST_POWER = 150;

/** The sign of the decimal's size less the midpoint's, worked out exactly. */
function compareSizes(decimal: string, midpoint: number): number {
  const [, whole = "", fraction = "", exponent = "0"] = /(\d*)\.?(\d*)(?:e(.+))?$/i.exec(decimal) ?? [];
  const power = Number(exponent) - fraction.length;
  const written = (BigInt(whole + fraction) * 10n ** BigInt(Math.max(power, 0))) << BigInt(FINEST_POWER);
  const halfway = BigInt(Math.abs(midpoint) * 2 ** FINEST_POWER) * 10n ** BigInt(Math.max(-power, 0));
  return Number(written > halfway) - Number(written < halfway);
}

/**
 * The 32-bit float nearest to a decimal. Rounding to a double first goes wrong only when that
 * lands exactly between two floats, and then the digits decide.
 */
export function nearestFloat(decimal: string): number {
  const double = Number(decimal);
  const float = Math.fround(double);
  const other = 2 * double - float;
  if (float === double || !Number.isFinite(other) || Math.fround(other) !== other) return float;
  const isOtherLarger = Math.abs(other) > Math.abs(float);
  return compareSizes(decimal, double) === (isOtherLarger ? 1 : -1) ? other : float;
}

/** Whether the float that a decimal was read as prints as the same number again. */
export function printsBack(decimal: string, float: number): boolean {
  if (/^-?0\d/.test(decimal)) return false;
  // A float holds any six digits.
  if (decimal.length <= 6 && !decimal.includes("e")) return true;
  const digits = decimal.replace(/e.*|\D/g, "").replace(/^0+|0+$/g, "");
  if (float === 0) return digits === "";
  const size = Math.abs(float);
  if (digits.length <= 6 && size > 1e-37 && size < 2 ** 24) return true;
  return digits.length <= 16 && Number(formatFloat(float)) === Number(decimal);
}
