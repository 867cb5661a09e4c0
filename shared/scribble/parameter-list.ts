import { bracketStep, closingIndex, type Token } from "./token";
import { classify } from "./words";

/** One parameter of a definition, as indices into the tokens; ends are exclusive. */
export interface ParameterRange {
  from: number;
  /** The end of the type and name: the place of a keyword's `=`. */
  declarationEnd: number;
  to: number;
  isKeyword: boolean;
}

/** Splits what lies between a definition's parentheses into positionals and keywords. */
export function splitParameters(tokens: readonly Token[], open: number, close: number): ParameterRange[] {
  if (close === open + 2 && tokens[open + 1]?.text === "void") return [];
  const ranges: ParameterRange[] = [];
  let from = open + 1;
  let equals = -1;
  let afterBar = false;
  let depth = 0;
  for (let i = from; i <= close; i++) {
    const token = tokens[i] as Token;
    const { text } = token;
    if (i < close) depth += bracketStep(token);
    if (depth > 0 && i < close) continue;
    if (text === "=" && equals < 0) equals = i;
    const isBar: boolean = text === "|" && equals < 0 && !afterBar;
    if (i < close && !isBar && text !== ";" && text !== ",") continue;
    const isVoid = isBar && i === open + 2 && tokens[from]?.text === "void";
    // An empty place next to a comma is kept, for the parser to refuse.
    if ((i > from && !isVoid) || text === "," || tokens[from - 1]?.text === ",") {
      const isKeyword = afterBar || equals >= 0;
      ranges.push({ from, declarationEnd: equals < 0 ? i : equals, to: i, isKeyword });
    }
    afterBar ||= isBar;
    from = i + 1;
    equals = -1;
  }
  return ranges;
}

/** The index of the name that a parameter declares, or -1. */
export function findParameterName(tokens: readonly Token[], from: number, to: number): number {
  let name = -1;
  for (let i = from; i < to; i++) {
    const { kind, text } = tokens[i] as Token;
    const wordClass = classify(text);
    if (text === "[") break;
    if (wordClass === "attribute" || wordClass === "typeof") i = closingIndex(tokens, i + 1);
    else if (wordClass === "tag") i++;
    else if (text === "*" || wordClass === "type") name = -1;
    else if (kind === "name" && !wordClass) name = i;
  }
  return name;
}
