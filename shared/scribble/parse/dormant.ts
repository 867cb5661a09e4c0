/**
 * Branches that the assumed device skips stay in the output, so in a definition their names must be
 * renamed with the rest and their returns redirected. They may hold anything, so nothing is reported.
 */
import type { Token } from "../token";
import { classify } from "../words";
import { matchBrackets } from "./brackets";
import { EXTERNAL, type Parser } from "./parser";
import { markReturn, parseStatement } from "./statements";

function eachBranch(parser: Parser, carrier: Token, read: () => void): void {
  const branches = carrier.dormant ?? [];
  carrier.dormant = undefined;
  const { tokens, at, isDormant } = parser;
  parser.descend();
  parser.reporter.muted = true;
  for (const branch of branches) {
    parser.tokens = branch;
    parser.moveTo(0);
    read();
    parser.advance();
  }
  parser.reporter.muted = isDormant;
  parser.tokens = tokens;
  parser.moveTo(at);
  parser.ascend();
}

function followWords(parser: Parser): void {
  while (parser.token.kind !== "end") {
    const isMember = parser.at > 0 && /^(\.|->)$/.test(parser.previous.text);
    const token = parser.advance();
    if (token.text === "return") markReturn(parser, token);
    else if (token.kind !== "name" || isMember || classify(token.text)) continue;
    else if (parser.is("(")) parser.mark(token, EXTERNAL);
    else parser.refer(token);
  }
}

/** Reads the branches before a token in the middle of a statement, word by word. */
export function followDormant(parser: Parser, carrier: Token): void {
  eachBranch(parser, carrier, () => followWords(parser));
}

/** Reads the branches before a token at which a statement could begin. */
export function parseDormant(parser: Parser, level: number): void {
  eachBranch(parser, parser.token, () => {
    if (!matchBrackets(parser.tokens, parser.reporter)) followWords(parser);
    while (parser.token.kind !== "end") parseStatement(parser, level, true);
    if (parser.token.dormant) parseDormant(parser, level);
  });
}
