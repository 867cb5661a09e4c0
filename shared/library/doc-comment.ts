export interface DocTag {
  name: string;
  /** All that follows the name, on one line. */
  text: string;
}

export interface DocComment {
  /** The first paragraph, when it is a short line with no full stop. */
  title?: string;
  help: string;
  tags: DocTag[];
}

/** A tag about one socket: `@in name [option value; flag] Help.` */
export interface SocketTag {
  role: string;
  name: string;
  options: Record<string, string>;
  help: string;
}

const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

function splitFirstWord(text: string): [string, string] {
  const [first = "", ...rest] = oneLine(text).split(" ");
  return [first, rest.join(" ")];
}

export function parseDocComment(comment = ""): DocComment {
  const body = comment.replace(/^\s*\/\*+|\*+\/\s*$/g, "").replace(/^[ \t]*(\*|\/\/+)?[ \t]*/gm, "");
  const [prose = "", ...tagTexts] = body.split(/^@/m);
  const paragraphs = prose
    .split(/\n\s*\n/)
    .map(oneLine)
    .filter(Boolean);
  const title = /^[^.]{1,40}$/.test(paragraphs[0] ?? "") ? paragraphs.shift() : undefined;
  const tags = tagTexts.map(splitFirstWord).map(([name, text]) => ({ name, text }));
  return { title, help: paragraphs.join("\n\n"), tags };
}

export function parseSocketTag({ name: role, text }: DocTag): SocketTag {
  const [, name = "", options = "", help = ""] = /^(\w*)\s*(?:\[([^\]]*)\])?\s*(.*)$/.exec(text) ?? [];
  const entries = options.split(";").filter((option) => option.trim());
  return { role, name, options: Object.fromEntries(entries.map(splitFirstWord)), help };
}

/** The entries of a list written with commas. */
export function splitList(text = ""): string[] {
  return text.split(",").map(oneLine).filter(Boolean);
}

/** The same, where a comma between brackets separates nothing. */
export function splitArguments(text: string): string[] {
  const entries = [""];
  let depth = 0;
  for (const character of text) {
    depth += Number(character === "(") - Number(character === ")");
    if (character === "," && depth === 0) entries.push("");
    else entries[entries.length - 1] += character;
  }
  return entries;
}

/** `twist_rate` as `Twist rate`. */
export function labelFromName(name: string): string {
  const words = oneLine(name.replaceAll("_", " "));
  return words.charAt(0).toUpperCase() + words.slice(1);
}
