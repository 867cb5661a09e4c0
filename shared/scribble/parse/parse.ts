import type { Preprocessed } from "../preprocess/preprocess";
import { didYouMean, note, type Reporter } from "../reporter";
import { locate } from "../source";
import { afterAttributes, directiveWord, spell, type Token, tokenAt } from "../token";
import type { Kernel } from "../types";
import { classify, type DefinitionKind, definitionKind, isConstruct } from "../words";
import { matchBrackets } from "./brackets";
import { createSplit } from "./calls";
import { parseDeclaration } from "./declarations";
import { refuseConstruct, scanBrackets } from "./expressions";
import { parseParameters } from "./parameters";
import { type OpenDefinition, Parser } from "./parser";
import { createFragment, parseCompound, parseFragment } from "./statements";
import type { Definition, FileName, Site } from "./syntax";

export interface Program {
  /** In the order written, second definitions of a name included. */
  definitions: Definition[];
  fileNames: ReadonlyMap<string, FileName>;
  kernels: Kernel[];
}

/** A definition that has been found but not yet read, with the places of its list and its body. */
interface Header {
  open: OpenDefinition;
  list: number;
  body: number;
  site?: Site;
}

/** The slot of `_idx` among a poem's variables. */
export const INDEX_SLOT = 0;

const FILE_SCOPE: Site = { scope: undefined, variables: 0, splits: 0 };

function takeAttributes(parser: Parser, into: Token[]): void {
  const end = afterAttributes(parser.tokens, parser.at);
  while (parser.at < end) into.push(parser.advance());
}

function register(parser: Parser, definition: Definition): void {
  const { kind, name, token } = definition;
  const first = parser.definitions[kind].get(name);
  if (classify(name) === "reserved") parser.refuseName(token, `a ${kind}`);
  if (!first) parser.definitions[kind].set(name, definition);
  else {
    const notes = [note("it was first defined here", first.token)];
    parser.reporter.error("redefinition", token, `${kind} "${name}" is defined twice`, { notes });
  }
}

/** Moves past a definition, noting where its parts are. */
function findHeader(parser: Parser): Header | undefined {
  const first = parser.token;
  const attributes: Token[] = [];
  takeAttributes(parser, attributes);
  const kind = definitionKind(parser.advance().text) as DefinitionKind;
  takeAttributes(parser, attributes);
  const { token } = parser;
  if (token.kind !== "name" || parser.peek().text !== "(" || isConstruct(token.text)) {
    parser.reporter.error(
      "syntax",
      parser.previous,
      `expected a name and a parameter list, as in "__${kind} name(…){ … }"`,
      {
        hint: parser.peek(2).text === "(" ? `A ${kind} has no return type.` : undefined,
      },
    );
    return skipBroken(parser);
  }
  const list = parser.at + 1;
  parser.moveTo(list + parser.peek().reach + 1);
  takeAttributes(parser, attributes);
  while (classify(parser.token.text) === "reserved") parser.refuseLateQualifier(parser.advance(), token.text);
  if (!parser.is("{")) {
    parser.expected(
      `the body of ${kind} "${token.text}"`,
      "Definitions need no prototypes: their order does not matter.",
    );
    return skipBroken(parser);
  }
  const body = parser.at;
  // The body's scope is made when the parameters have been read.
  const fragment = createFragment(parser, {
    parent: undefined,
    names: undefined,
    splits: undefined,
    blockDepth: -1,
  });
  parser.moveTo(body + parser.token.reach + 1);
  if (parser.is(";") && parser.token.index === fragment.to + 1) parser.advance();
  const definition: Definition = {
    kind,
    name: token.text,
    token,
    extent: { tokens: parser.all, from: first.index, to: parser.previous.index + 1 },
    attributes,
    parameters: [],
    parameterNamed: new Map(),
    isBroken: false,
    body: fragment,
  };
  register(parser, definition);
  return { list, body, open: { definition, fragment, blockDepth: 0, labels: new Map(), gotos: [] } };
}

function skipBroken(parser: Parser): undefined {
  while (parser.token.kind !== "end" && !definitionKind(parser.token.text) && !parser.accept(";")) {
    const isBody = parser.is("{");
    parser.moveTo(parser.at + parser.token.reach + 1);
    if (isBody) break;
  }
  return undefined;
}

/** Reads one declaration or function. What cannot be made out is passed over, for the driver to judge. */
function parsePlainC(parser: Parser, kernels: Map<Token, Kernel>): undefined {
  const { token, at } = parser;
  if (isConstruct(token.text)) {
    refuseConstruct(parser);
    parser.advance();
    skipBroken(parser);
    return;
  }
  const misspelt =
    /^_/.test(token.text) &&
    !classify(token.text) &&
    parser.peek(2).text === "(" &&
    !parser.typeNamed(token.text);
  const meant = misspelt && ["__verse", "__stanza", "__poem"].find((word) => didYouMean(token.text, [word]));
  if (meant && /^_+[vsp]/i.test(token.text)) {
    parser.reporter.error("unknown-word", token, `there is no "${token.text}"`, {
      hint: `Did you mean "${meant}"?`,
    });
    skipBroken(parser);
    return;
  }
  if (!parseDeclaration(parser, kernels) || parser.accept(";") || parser.at > at) return;
  if (parser.is("{")) parseCompound(parser, 0, false);
  else if (token.reach > 0) scanBrackets(parser);
  else parser.advance();
}

function parseSignature(parser: Parser, header: Header): void {
  const { definition } = header.open;
  parser.open = header.open;
  parser.site = FILE_SCOPE;
  if (definition.kind === "poem") {
    parser.pushScope();
    parser.declareLocal(tokenAt(definition.token, "name", "_idx"), "_idx");
  }
  parser.pushScope();
  parser.moveTo(header.list);
  parseParameters(parser, definition);
  definition.body.scope = parser.pushScope();
  header.site = parser.site;
}

/** A `return;` that ends a body has nowhere to jump, unless it passes over the stanza's block. */
function dropFinalReturn(parser: Parser, definition: Definition): void {
  const [before, keyword, semicolon] = parser.tokens.slice(parser.at - 3, parser.at) as [Token, Token, Token];
  if (
    keyword.mark?.kind !== "return" ||
    !keyword.breaksLine ||
    before.text === ":" ||
    definition.implicitSplit
  )
    return;
  if (semicolon.index === definition.body.to - 1) keyword.mark = semicolon.mark = { kind: "omit" };
}

/** A body or block is printed apart from its surroundings, so a conditional that is left must lie within it. */
function checkConditionals(parser: Parser, { body, kind, name }: Definition): void {
  const open: Token[] = [];
  let stray: Token | undefined;
  for (let i = body.from; i < body.to && !stray; i++) {
    const token = body.tokens[i] as Token;
    const word = token.kind === "directive" ? directiveWord(token) : undefined;
    if (word?.startsWith("if")) open.push(token);
    else if (word?.startsWith("el") || word === "endif")
      stray = (word === "endif" ? open.pop() : open.at(-1)) ? undefined : token;
  }
  stray ??= open[0];
  if (stray)
    parser.reporter.error(
      "straddling-conditional",
      stray,
      `this conditional must begin and end within ${kind} "${name}"`,
    );
}

function parseBody(parser: Parser, { open, body, site }: Header): void {
  const { definition, labels } = open;
  parser.open = open;
  parser.site = site as Site;
  parser.moveTo(body);
  parseFragment(parser, definition.body);
  if (definition.kind === "stanza" && parser.site.splits === 0) {
    definition.implicitSplit = createSplit(parser, parser.token, true, false);
  }
  dropFinalReturn(parser, definition);
  checkConditionals(parser, definition);
  for (const token of open.gotos) {
    if (labels.get(token.text)?.token) continue;
    const defined = [...labels.values()].filter((label) => label.token).map((label) => label.name);
    parser.reporter.error(
      "unknown-label",
      token,
      `${definition.kind} "${definition.name}" has no label "${token.text}"`,
      {
        hint:
          didYouMean(token.text, defined) ?? "Labels are private to the definition that they are written in.",
      },
    );
  }
}

function describePoem(parser: Parser, { name, token, parameters }: Definition): Kernel {
  const clash = parser.fileNames.get(name);
  if (clash && clash.kind !== "function") {
    const notes = [note("it is declared here", clash.token)];
    parser.reporter.error(
      "redefinition",
      token,
      `poem "${name}" has the name of something else at file scope`,
      { notes },
    );
  }
  return {
    name,
    location: locate(token),
    parameters: parameters.map(({ name, before, after, type, pixelFormat }) => ({
      name,
      typeText: spell([...before, ...after].filter((each) => each.kind !== "trivia")),
      type,
      ...(pixelFormat && { pixelFormat }),
    })),
  };
}

/** Gives nothing if the brackets do not pair up. */
export function parse(source: Preprocessed, reporter: Reporter): Program | undefined {
  if (!matchBrackets(source.parsed, reporter)) return undefined;
  const parser = new Parser(source, reporter);
  const headers: Header[] = [];
  const kernels = new Map<Token, Kernel>();
  // Order is irrelevant to definitions, so all plain C is read first, then signatures, then bodies.
  while (parser.token.kind !== "end") {
    const keyword = parser.tokens[afterAttributes(parser.tokens, parser.at)] as Token;
    const header = definitionKind(keyword.text) ? findHeader(parser) : parsePlainC(parser, kernels);
    if (header) headers.push(header);
  }
  for (const header of headers) parseSignature(parser, header);
  for (const header of headers) parseBody(parser, header);
  for (const poem of parser.definitions.poem.values()) kernels.set(poem.token, describePoem(parser, poem));
  return {
    definitions: headers.map((header) => header.open.definition),
    fileNames: parser.fileNames,
    kernels: [...kernels].sort(([a], [b]) => a.index - b.index).map(([, kernel]) => kernel),
  };
}
