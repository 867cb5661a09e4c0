import { count, didYouMean, note } from "../reporter";
import type { Token } from "../token";
import { calleeKind, classify, type DefinitionKind, SPLIT } from "../words";
import { parseArguments, type WrittenArguments } from "./arguments";
import type { OpenDefinition, Parser } from "./parser";
import { COMPANIONS, companionArgument } from "./pixels";
import { createFragment, parseFragment } from "./statements";
import type { Argument, Call, Definition, Parameter, Scope, Split } from "./syntax";

const HOW_TO_CALL: Record<DefinitionKind, string> = {
  verse: "call it with @VCALL",
  stanza: "call it with @SCALL and a block",
  poem: "poems are kernels, which only the host can run",
};

/** Takes a semicolon that may be left out, unless it belongs to a conditional after the call. */
function acceptSemicolon(parser: Parser): void {
  if (!parser.is(";")) return;
  for (let i = parser.previous.index + 1; i < parser.token.index; i++)
    if (parser.all[i]?.kind === "directive") return;
  parser.advance();
}

export function createSplit(parser: Parser, token: Token, direct: boolean, labelled: boolean): Split {
  const { site, jumps } = parser;
  return {
    kind: "split",
    token,
    site,
    slot: site.splits,
    end: parser.previous.index + 1,
    jumps,
    direct,
    labelled,
  };
}

export function parseSplit(parser: Parser, direct: boolean, labelled: boolean): void {
  const token = parser.advance();
  const { reach } = parser.token;
  if (!parser.is("(") || reach > (parser.peek().text === "void" ? 2 : 1)) {
    parser.reporter.error("syntax", token, `${SPLIT} takes no arguments`, { hint: `Write "${SPLIT}();".` });
  }
  if (parser.is("(")) parser.moveTo(parser.at + reach + 1);
  if (!parser.is(";")) parser.expected('";"');
  acceptSemicolon(parser);
  const split = createSplit(parser, token, direct, labelled);
  parser.replace(token, split);
  (parser.open as OpenDefinition).fragment.splitCount++;
  const scope = parser.site.scope as Scope;
  scope.splits ??= [];
  if (direct) scope.splits.push(split.slot);
  parser.site = { ...parser.site, splits: split.slot + 1 };
}

function findCallee(parser: Parser, kind: "verse" | "stanza", name: Token): Definition | undefined {
  const { definitions, reporter } = parser;
  const callee = definitions[kind].get(name.text);
  if (callee || parser.misusedWords.has(name.text)) return callee;
  reporter.error("unknown-callee", name, `there is no ${kind} "${name.text}"`, () => {
    const other = Object.values(definitions)
      .find((each) => each.has(name.text))
      ?.get(name.text);
    if (other) return { hint: `"${name.text}" is a ${other.kind}: ${HOW_TO_CALL[other.kind]}.` };
    if (parser.fileNames.get(name.text)?.kind !== "function")
      return { hint: didYouMean(name.text, definitions[kind].keys()) };
    return { hint: `"${name.text}" is a function: call it as in C.` };
  });
  return undefined;
}

export function parseCall(parser: Parser, direct: boolean, labelled: boolean): void {
  const open = parser.open as OpenDefinition;
  const keyword = parser.advance();
  const kind = calleeKind(keyword.text) as "verse" | "stanza";
  const { token, site, jumps } = parser;
  const call: Call = {
    kind: "call",
    token,
    callee: undefined,
    site,
    arguments: [],
    block: undefined,
    end: 0,
    jumps,
    direct,
    labelled,
  };
  parser.replace(keyword, call);
  if (token.kind === "name") parser.advance();
  if (token.kind !== "name") parser.expected(`the name of a ${kind}`);
  else if (!parser.is("(")) parser.expected(`"(" after "${token.text}"`);
  else {
    const callee = findCallee(parser, kind, token);
    const close = parser.at + parser.token.reach;
    const written = parseArguments(parser, token, callee);
    parser.moveTo(close + 1);
    if (callee && written && !callee.isBroken && matchArguments(parser, call, callee, written))
      call.callee = callee;
  }

  if (kind === "stanza" && parser.is("{")) {
    call.block = createFragment(parser, parser.pushScope(open.blockDepth++));
    parseFragment(parser, call.block);
    parser.advance();
    parser.popScope();
    open.blockDepth--;
  } else if (kind === "stanza" && call.callee) {
    const hint = `Write "@SCALL ${token.text}(…){ … }"; the block may be empty.`;
    parser.reporter.error("missing-block", token, `stanza "${token.text}" is called without a block`, {
      hint,
    });
    call.callee = undefined;
  }
  acceptSemicolon(parser);
  call.end = parser.previous.index + 1;
  if (call.callee) open.fragment.calls.push(call);
}

/** Whether the four arguments of a pixel parameter are written out from `values[at]` on. */
function isWrittenOut(values: Argument[], at: number, spare: number, pixelsLeft: number): boolean {
  if (spare < COMPANIONS.length) return false;
  if (!values[at]?.bare || spare >= pixelsLeft * COMPANIONS.length) return true;
  return values[at + 1]?.bare?.name.endsWith(COMPANIONS[0] as string) ?? true;
}

/** Gives a pixel parameter's companions the arguments that its own implies. */
function addCompanions(
  parser: Parser,
  call: Call,
  callee: Definition,
  pixels: Parameter,
  value: Argument,
  given?: Set<string>,
): boolean {
  for (const [i, suffix] of COMPANIONS.entries()) {
    const parameter = callee.parameters[pixels.index + 1 + i] as Parameter;
    if (given?.has(parameter.name)) continue;
    if (!value.bare) {
      const message = `pixel parameter "${pixels.name}" of ${callee.kind} "${callee.name}" takes a bare name`;
      const hint = "Otherwise write out all four: the pointer, the colour type, the width and the height.";
      parser.reporter.error("bad-arguments", value.token, message, { hint });
      return false;
    }
    call.arguments.push({ parameter, value: companionArgument(value.bare, suffix) });
  }
  return true;
}

function matchPositionals(parser: Parser, call: Call, callee: Definition, values: Argument[]): boolean {
  const { parameters } = callee;
  let wanted = 0;
  let pixelsLeft = 0;
  for (; parameters[wanted]?.isKeyword === false; wanted++) if (parameters[wanted]?.pixelFormat) pixelsLeft++;
  const fewest = wanted - pixelsLeft * COMPANIONS.length;
  let spare = values.length - fewest;
  if (spare < 0 || values.length > wanted || spare % COMPANIONS.length !== 0) {
    const message = `${callee.kind} "${callee.name}" takes ${count(fewest, "argument")}, but is given ${values.length}`;
    const keyword = spare > 0 && parameters[wanted];
    parser.reporter.error("argument-count", call.token, message, {
      notes: [note(`"${callee.name}" is defined here`, callee.token)],
      hint: keyword ? `Keywords go by name, after a bar: "| ${keyword.name} = …;".` : undefined,
    });
    return false;
  }
  let index = 0;
  for (let at = 0; at < values.length && index < wanted; at++) {
    const parameter = parameters[index++] as Parameter;
    const value = values[at] as Argument;
    call.arguments.push({ parameter, value });
    if (!parameter.pixelFormat) continue;
    if (isWrittenOut(values, at, spare, pixelsLeft--)) spare -= COMPANIONS.length;
    else if (addCompanions(parser, call, callee, parameter, value)) index += COMPANIONS.length;
    else return false;
  }
  return true;
}

function refuseKeyword(parser: Parser, callee: Definition, name: Token): void {
  if (classify(name.text) === "reserved") {
    parser.refuseName(name, "a keyword");
    return;
  }
  parser.reporter.error(
    "unknown-keyword",
    name,
    `${callee.kind} "${callee.name}" has no keyword "${name.text}"`,
    () => {
      const keywords = callee.parameters.filter((each) => each.isKeyword).map((each) => each.name);
      if (callee.parameterNamed.has(name.text))
        return { hint: `"${name.text}" is positional: give it before the bar.` };
      const list =
        keywords.length > 0
          ? `Its keywords are: ${keywords.slice(0, 20).join(", ")}.`
          : "It takes no keywords.";
      return { hint: didYouMean(name.text, keywords) ?? list };
    },
  );
}

/** Fills `call.arguments`. False if the arguments do not fit the callee. */
function matchArguments(parser: Parser, call: Call, callee: Definition, written: WrittenArguments): boolean {
  const { positionals, keywords, isEmpty } = written;
  if (isEmpty) return true;
  let fits = matchPositionals(parser, call, callee, positionals);
  if (keywords.length === 0) return fits;
  const given = new Set<string>();
  const pixels: Call["arguments"] = [];
  for (const { name, value } of keywords) {
    const parameter = callee.parameterNamed.get(name.text);
    if (!parameter?.isKeyword) refuseKeyword(parser, callee, name);
    else if (given.has(name.text)) {
      parser.reporter.error(
        "repeated-keyword",
        name,
        `keyword "${name.text}" is given twice to "${callee.name}"`,
      );
    } else {
      given.add(name.text);
      call.arguments.push({ parameter, value });
      if (parameter.pixelFormat) pixels.push({ parameter, value });
    }
  }
  for (const { parameter, value } of pixels)
    fits &&= addCompanions(parser, call, callee, parameter, value, given);
  return fits && given.size === keywords.length;
}
