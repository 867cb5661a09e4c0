import { lex } from "../lexer";
import { LIMITS } from "../limits";
import type { Reporter } from "../reporter";
import type { Span } from "../source";
import type { Token } from "../token";
import type { CompileOptions, SourceFile } from "../types";
import { type Branch, findBranches } from "./groups";

export interface LexedFile {
  source: SourceFile;
  tokens: Token[];
  branches: Map<number, Branch>;
  /** Set by `#pragma once`. */
  once: boolean;
}

/** A file being read, and the index of its next token. */
export interface Cursor {
  file: LexedFile;
  at: number;
}

/** The files of one program: each lexed once, and the stack of those being read. */
export class Files {
  readonly read = new Map<string, LexedFile>();
  readonly stack: Cursor[] = [];
  /** The name in every `#define`, carried out or not. */
  readonly macroNames = new Set<string>();
  private length = 0;
  private tokenCount = 0;
  private includes = 0;

  constructor(
    private readonly options: CompileOptions,
    private readonly reporter: Reporter,
  ) {}

  find(path: string, from: SourceFile): SourceFile | undefined {
    return this.options.resolveInclude(path, from.path);
  }

  /** Starts reading `source`, unless it is to be read once and has been. */
  enter(source: SourceFile, once: boolean, at: Span): void {
    const known = this.read.get(source.path);
    if (known && (once || known.once)) return;
    if (++this.includes > LIMITS.includes)
      this.reporter.limit("includes", at, "the program has more than # includes");
    // Files that are read once cannot include one another without end.
    if (known && this.stack.length > LIMITS.includeDepth) {
      this.reporter.limit(
        "includeDepth",
        at,
        `includes of "${source.path.replaceAll("#", "")}" nest more than # deep`,
        {
          hint: 'A header that includes itself needs an include guard or "#pragma once".',
        },
      );
    }
    this.stack.push({ file: known ?? this.load(source, at), at: 0 });
  }

  private load(source: SourceFile, at: Span): LexedFile {
    this.length += source.text.length;
    if (this.length > LIMITS.sourceLength)
      this.reporter.limit("sourceLength", at, "the source is longer than # characters");
    const tokens = lex(source, this.reporter);
    this.tokenCount += tokens.length;
    if (this.tokenCount > LIMITS.sourceTokens)
      this.reporter.limit("sourceTokens", at, "the source has more than # tokens");
    const first = tokens[0] as Token;
    first.lead = `\n${first.lead}`;
    const branches = source.text.includes("#")
      ? findBranches(tokens, this.macroNames, this.reporter)
      : new Map();
    const file = { source, tokens, branches, once: false };
    this.read.set(source.path, file);
    return file;
  }
}
