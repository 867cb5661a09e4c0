import { lex } from "../../scribble/lexer";
import { Reporter } from "../../scribble/reporter";
import { isDirectiveStart, type Token } from "../../scribble/token";
import type { CompileOptions, SourceFile } from "../../scribble/types";

const plainText = ({ text }: SourceFile): string => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

/** Learns which includes a compilation carries out, and can then write them out in place. */
export class Includes {
  /** By including file and spelling. `uses` bounds the copies of a header that guards itself. */
  private readonly followed = new Map<string, { file: SourceFile; uses: number }>();
  private readonly readOnce = new Set<string>();
  private readonly read = new Set<string>();

  constructor(private readonly resolve: CompileOptions["resolveInclude"]) {}

  readonly resolveInclude: CompileOptions["resolveInclude"] = (path, from) => {
    const file = this.resolve(path, from);
    const key = `${from}\n${path}`;
    if (file) this.followed.set(key, { file, uses: (this.followed.get(key)?.uses ?? 0) + 1 });
    return file;
  };

  /** The file's text, with all that it includes but the standard library. */
  inlined(file: SourceFile, open: readonly string[] = []): string {
    this.read.add(file.path);
    const text = plainText(file);
    const tokens = lex({ path: file.path, text }, new Reporter());
    let result = "";
    let copied = 0;
    const replace = (first: Token, last: Token, replacement: string): void => {
      result += text.slice(copied, first.start) + replacement;
      copied = last.end;
    };
    for (const [at, token] of tokens.entries()) {
      const directive = isDirectiveStart(token) ? tokens[at + 1]?.text : undefined;
      const operand = tokens[at + (directive ? 2 : 1)];
      if (directive === "pragma" && operand?.text === "once") {
        this.readOnce.add(file.path);
        replace(token, operand, "");
      }
      if ((token.text !== "@include" && directive !== "include") || operand?.kind !== "string") continue;
      const spelling = operand.text.slice(1, -1);
      const entry = this.followed.get(`${file.path}\n${spelling}`);
      if (!entry) continue;
      const { path } = entry.file;
      const isOnce = !directive || this.readOnce.has(path);
      const isRepeat =
        entry.uses-- <= 0 || [...open, file.path].includes(path) || (isOnce && this.read.has(path));
      if (isRepeat) replace(token, operand, "");
      else if (path.startsWith("QB/")) replace(operand, operand, `"${path}"`);
      else {
        const inner = this.inlined(entry.file, [...open, file.path]).trim();
        replace(token, operand, `${token.startsLine ? "" : "\n"}// From "${spelling}"\n${inner}\n`);
      }
    }
    return result + text.slice(copied);
  }
}
