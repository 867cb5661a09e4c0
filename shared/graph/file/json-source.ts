import { findNodeAtLocation, type Node, parse, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import type { z } from "zod";
import { DiagnosticError, fail } from "../../protocol/diagnostic-error";
import { lineText, locate } from "../../scribble/source";
import type { Diagnostic, SourceFile } from "../../scribble/types";
import { DOCUMENT_LIMITS, formatCount } from "./limits";

export type JsonPath = readonly (string | number)[];

const OPTIONS = { allowTrailingComma: true };
/** Well above what any of our formats needs, and well below what overflows the parser's stack. */
const MAX_DEPTH = 40;
const MAX_REPORTS = 20;
const MAX_QUOTE_LENGTH = 400;

const SYNTAX_MESSAGES: Record<string, string> = {
  CommaExpected: "A comma is missing before this.",
  ColonExpected: "A colon is missing before this.",
  ValueExpected: "A value is missing here.",
  PropertyNameExpected: "A name in double quotes is missing here.",
  CloseBraceExpected: "A closing } is missing here.",
  CloseBracketExpected: "A closing ] is missing here.",
  EndOfFileExpected: "There is more text after the document's end.",
  UnexpectedEndOfString: "This text has no closing quote.",
  InvalidEscapeCharacter: "A backslash in text must be written twice.",
};

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** JSON text whose problems are reported with their line and column. Refusals are `DiagnosticError`s. */
export class JsonSource {
  readonly warnings: Diagnostic[] = [];
  readonly value: unknown;
  private readonly text: string;
  private tree: Node | undefined;

  constructor(private readonly file: SourceFile) {
    if (file.text.length > DOCUMENT_LIMITS.fileLength) {
      const limit = formatCount(DOCUMENT_LIMITS.fileLength);
      fail("file-too-large", `${file.path} is too large: the limit is ${limit} characters.`);
    }
    // A space keeps every offset as it is in the file.
    this.text = file.text.replace(/^\uFEFF/, " ");
    if (this.text.trim() === "") fail("empty-file", `${file.path} is empty.`);
    this.checkSyntax();
    this.value = parse(this.text, undefined, OPTIONS);
  }

  refuse(path: JsonPath, code: string, message: string): never {
    fail(code, message, this.placeOf(path));
  }

  warn(path: JsonPath, code: string, message: string): void {
    if (this.warnings.length < MAX_REPORTS) {
      this.warnings.push({ severity: "warning", code, message, ...this.placeOf(path) });
    } else if (this.warnings.length === MAX_REPORTS) {
      this.warnings.push({ severity: "warning", code, message: "There are more such problems." });
    }
  }

  /** `data` is this source's value, perhaps migrated. Fields that the schema lacks get a warning. */
  validate<Schema extends z.ZodType>(schema: Schema, data: unknown): z.infer<Schema> {
    const result = schema.safeParse(data);
    if (result.success) {
      this.warnOfUnknownFields(data, result.data, []);
      return result.data;
    }
    throw new DiagnosticError(result.error.issues.slice(0, MAX_REPORTS).map((issue) => this.explain(issue)));
  }

  private explain(issue: z.core.$ZodIssue): Diagnostic {
    const path = issue.path as JsonPath;
    const { message } = issue.code === "invalid_key" ? (issue.issues[0] ?? issue) : issue;
    const problem = message.endsWith("received undefined")
      ? "is missing"
      : issue.code === "invalid_union"
        ? "must be a number, true or false, text, or a list of numbers"
        : message.replace(/^(Invalid \w+|Too \w+):/, "is wrong:");
    return {
      severity: "error",
      code: "invalid-field",
      message: `"${path.join(".").slice(0, 200)}" ${problem}.`,
      ...this.placeOf(path),
    };
  }

  private warnOfUnknownFields(read: unknown, kept: unknown, path: JsonPath): void {
    if (!isObject(read) || !isObject(kept)) return;
    for (const [name, value] of Object.entries(read)) {
      const inner = [...path, Array.isArray(read) ? Number(name) : name];
      if (Object.hasOwn(kept, name)) this.warnOfUnknownFields(value, kept[name], inner);
      else this.warn(inner, "unknown-field", `"${name}" is not part of the format, and will not be saved.`);
    }
  }

  private checkSyntax(): void {
    const open: Map<string, number>[] = [];
    const enter = (offset: number): void => {
      if (open.push(new Map()) > MAX_DEPTH)
        fail("nested-too-deeply", "Brackets are nested too deeply here.", this.placeAt(offset, 1));
    };
    const leave = (): void => void open.pop();
    const onObjectProperty = (name: string, offset: number, length: number): void => {
      if (name === "__proto__")
        fail("reserved-name", `"${name}" is a reserved name.`, this.placeAt(offset, length));
      const first = open.at(-1)?.get(name);
      if (first !== undefined) {
        fail("duplicate-key", `"${name}" appears twice. Rename or remove one of them.`, {
          ...this.placeAt(offset, length),
          notes: [{ message: "The first is here.", location: this.placeAt(first, length).location }],
        });
      }
      open.at(-1)?.set(name, offset);
    };
    visit(
      this.text,
      {
        onObjectBegin: enter,
        onArrayBegin: enter,
        onObjectEnd: leave,
        onArrayEnd: leave,
        onObjectProperty,
        onComment: (offset, length) => {
          if (this.warnings.length > 0) return;
          const message = "Comments will not be saved. Put the words in a Note node.";
          this.warnings.push({
            severity: "warning",
            code: "comment",
            message,
            ...this.placeAt(offset, length),
          });
        },
        onError: (error, offset, length) => {
          const message =
            this.text.slice(offset).trim() === ""
              ? "The file ends too early. It may have been cut short."
              : (SYNTAX_MESSAGES[printParseErrorCode(error)] ?? "This is not valid JSON.");
          fail("invalid-json", message, this.placeAt(offset, length));
        },
      },
      OPTIONS,
    );
  }

  /** The place of the field at `path`, or of the nearest thing around it that the text has. */
  private placeOf(path: JsonPath): Pick<Diagnostic, "location" | "quote"> {
    this.tree ??= parseTree(this.text, undefined, OPTIONS) as Node;
    let found: Node | undefined;
    for (let depth = path.length; !found; depth--)
      found = findNodeAtLocation(this.tree, path.slice(0, depth));
    const name = found.parent?.type === "property" ? found.parent.children?.[0] : undefined;
    return name ? this.placeAt(name.offset, name.length) : this.placeAt(found.offset, 1);
  }

  private placeAt(start: number, length: number): Pick<Diagnostic, "location" | "quote"> {
    const location = locate({ file: this.file, start, end: start + length });
    const quote = lineText(this.file, location.line);
    return quote.length > MAX_QUOTE_LENGTH ? { location } : { location, quote };
  }
}
