import { LIMITS } from "../limits";
import { note, type Reporter } from "../reporter";
import { bracketStep, type Token } from "../token";
import { definitionKind } from "../words";

const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };

/** Sets `reach` on every opening bracket. False if they do not all pair up. */
export function matchBrackets(tokens: readonly Token[], reporter: Reporter): boolean {
  const open: number[] = [];
  let balanced = true;
  // After one fault the rest of a definition cannot be trusted, so each gets one message.
  let quiet = false;
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i] as Token;
    const step = bracketStep(token);
    if (step > 0) {
      if (open.push(i) > LIMITS.nesting) reporter.limit("nesting", token, "brackets nest more than # deep");
      continue;
    }
    const restarts =
      token.kind === "end" || (token.kind === "name" && definitionKind(token.text) !== undefined);
    if (step === 0 && !restarts) continue;
    const at = open.pop();
    const opener = at === undefined ? undefined : (tokens[at] as Token);
    if (opener && CLOSERS[opener.text] === token.text) opener.reach = i - (at as number);
    else if (opener || !restarts) {
      if (!quiet) reportFault(opener, token, restarts, reporter);
      balanced = false;
      quiet = true;
    }
    if (!restarts) continue;
    open.length = 0;
    quiet = false;
  }
  return balanced;
}

function reportFault(opener: Token | undefined, found: Token, restarts: boolean, reporter: Reporter): void {
  if (!opener || (opener.text === "{" && !restarts)) {
    reporter.error("unmatched-bracket", found, `this "${found.text}" closes nothing`);
    return;
  }
  const expected = `expected "${CLOSERS[opener.text]}"`;
  const isNested = found.kind === "name";
  reporter.error("unclosed-bracket", opener, `this "${opener.text}" is never closed`, {
    notes: [
      note(found.kind === "end" ? `${expected} before the file ends` : `${expected} before this`, found),
    ],
    hint: isNested ? `"${found.text}" can only stand at file scope.` : undefined,
  });
}
