export type DecimalMark = "." | ",";

/** A cell's number as JavaScript spells one, under each decimal mark that makes sense of it. */
export type Readings = Partial<Record<DecimalMark, string>>;

/** What spreadsheets and statistics programs write for a value that is missing. */
const MISSING = /^(|#?n\/?a|nan|null|none)$/i;

const WHOLE = /^-?\d+$/;
/** The usual cases, spared the general rules: a point that may mark thousands, and any other. */
const ONE_GROUP = /^-?[1-9]\d{0,2}\.\d{3}$/;
const PLAIN_DECIMAL = /^-?\d+\.\d+$/;

function grammar(mark: string, thousands: string): RegExp {
  // Groups of two, as in 12,34,567, are the Indian way.
  const grouped = `[1-9]\\d{0,2}(?:([${thousands} '’])(?:\\d{2,3}\\2)*\\d{3})`;
  return new RegExp(`^(${grouped}|\\d*)(?:[${mark}](\\d*))?(e[-+]?\\d+)?$`);
}

const GRAMMARS = { ".": grammar(".", ","), ",": grammar(",", ".") };

/** Past this a cell is text, whatever it holds. */
const MAX_NUMBER_LENGTH = 400;

/** Without the spaces around it, or the quotes that a space after the separator keeps from being seen as such. */
export function tidy(cell: string): string {
  const text = cell.trim();
  return text.startsWith('"') && text.endsWith('"') ? text.slice(1, -1).trim() : text;
}

export const isMissing = (text: string): boolean => text.length <= 4 && MISSING.test(text);

function readUnder(mark: DecimalMark, sign: string, unsigned: string): string | undefined {
  const [, whole = "", separator, fraction = "", exponent = ""] = GRAMMARS[mark].exec(unsigned) ?? [];
  if (whole === "" && fraction === "") return undefined;
  const digits = separator ? whole.replaceAll(separator, "") : whole;
  return `${sign}${digits || "0"}${fraction && "."}${fraction}${exponent}`;
}

/** Takes tidied text. Gives nothing if it is no number under either mark. */
export function readingsOf(text: string): Readings | undefined {
  if (text.length > MAX_NUMBER_LENGTH) return undefined;
  if (WHOLE.test(text)) return { ".": text, ",": text };
  if (PLAIN_DECIMAL.test(text))
    return { ".": text, ",": ONE_GROUP.test(text) ? text.replace(".", "") : undefined };
  const plain = /^[-\d.,]+$/.test(text) ? text : text.normalize("NFKC").toLowerCase().replaceAll("−", "-");
  // Accounts write a negative number in brackets, or with its sign behind.
  const [, before, inBrackets, signBehind] = /^(?:-(.+)|\((.+)\)|(.+)-)$/.exec(plain) ?? [];
  const negated = before ?? inBrackets ?? signBehind;
  const [sign, unsigned] = negated ? ["-", negated] : ["", plain.replace(/^\+/, "")];
  const readings = { ".": readUnder(".", sign, unsigned), ",": readUnder(",", sign, unsigned) };
  return readings["."] === undefined && readings[","] === undefined ? undefined : readings;
}

export const isNumber = (text: string): boolean => readingsOf(text) !== undefined;

/** Headers match whatever their letter case, and with spaces, dashes and underscores alike. */
export function headerKey(header: string): string {
  return header
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, " ");
}

/** A cell's text for a message. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}
