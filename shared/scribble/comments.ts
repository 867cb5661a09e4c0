/** A comment in a token's lead, with the white space before it. */
export interface Comment {
  space: string;
  text: string;
}

/** Takes a lead apart into its comments and the white space after the last of them. */
export function splitLead(lead: string): { comments: Comment[]; space: string } {
  const comments: Comment[] = [];
  let position = 0;
  for (let start = lead.indexOf("/"); start >= 0; start = lead.indexOf("/", position)) {
    const isLine = lead[start + 1] === "/";
    const close = lead.indexOf(isLine ? "\n" : "*/", start + 2);
    const end = close < 0 ? lead.length : close + (isLine ? 0 : 2);
    comments.push({ space: lead.slice(position, start), text: lead.slice(start, end) });
    position = end;
  }
  return { comments, space: lead.slice(position) };
}

export function hasBlankLine(space: string): boolean {
  return space.indexOf("\n") !== space.lastIndexOf("\n");
}

/**
 * Separates the comment directly above a token (one block comment, or a run of line comments) from
 * the rest of its lead. A comment that trails the previous line's code is never part of it.
 */
export function takeDocComment(lead: string): { rest: string; comment?: string } {
  const { comments, space } = splitLead(lead);
  let first = comments.length;
  let gap = space;
  while (first > 0 && !hasBlankLine(gap)) {
    const above = comments[first - 1] as Comment;
    const isBlock = above.text.startsWith("/*");
    if (!above.space.includes("\n") || (isBlock && first < comments.length)) break;
    gap = above.space;
    first--;
    if (isBlock) break;
  }
  if (first === comments.length) return { rest: lead };
  const join = (list: Comment[]): string => list.map((each) => each.space + each.text).join("");
  return { rest: join(comments.slice(0, first)) + gap, comment: join(comments.slice(first)).trim() };
}
