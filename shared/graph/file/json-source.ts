import { findNodeAtLocation, type Node, parse, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { z } from "zod";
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

/** What a web page or a word processor puts in, and the eye does not see. */
function explainLookAlike(character: string): string | undefined {
  if (/[“”„]/.test(character)) return 'This is a curly quote. Type a straight one: ".';
  return /[^\S \t\r\n]/.test(character)
    ? "This is a no-break space or the like. Type a plain space."
    : undefined;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function explain({ code, message }: z.core.$ZodIssue): string {
  if (code === "invalid_union") return "must be a number, true or false, text, or a list of numbers";
  return message.replace(/^(Invalid \w+|Too \w+):/, "is wrong:");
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
    const errors: Diagnostic[] = [];
    this.screen(schema, data, [], errors);
    if (errors.length > 0) throw new DiagnosticError(errors);
    return schema.parse(data);
  }

  /** Goes field by field, since zod would gather every mistake of a large file before it gave the first. */
  private screen(declared: z.ZodType, value: unknown, path: JsonPath, errors: Diagnostic[]): void {
    if (errors.length >= MAX_REPORTS || (value === undefined && declared instanceof z.ZodOptional)) return;
    const schema = declared instanceof z.ZodOptional ? (declared.unwrap() as z.ZodType) : declared;
    const into = (inner: z.core.$ZodType, part: unknown, step: string | number): void =>
      this.screen(inner as z.ZodType, part, [...path, step], errors);
    if (schema instanceof z.ZodArray && Array.isArray(value)) {
      for (const [index, item] of value.entries()) into(schema.element, item, index);
    } else if (schema instanceof z.ZodRecord && isObject(value)) {
      for (const [name, entry] of Object.entries(value)) {
        into(schema.keyType, name, name);
        into(schema.valueType, entry, name);
      }
    } else if (schema instanceof z.ZodObject && isObject(value)) {
      for (const [name, inner] of Object.entries(schema.shape)) into(inner, value[name], name);
      for (const name of Object.keys(value).filter((key) => !Object.hasOwn(schema.shape, key))) {
        this.warn(
          [...path, name],
          "unknown-field",
          `"${name}" is not part of the format, and will not be saved.`,
        );
      }
    } else {
      const [issue] = schema.safeParse(value).error?.issues ?? [];
      if (!issue) return;
      const message = `"${path.join(".").slice(0, 200)}" ${value === undefined ? "is missing" : explain(issue)}.`;
      errors.push({ severity: "error", code: "invalid-field", message, ...this.placeOf(path) });
    }
  }

  private checkSyntax(): void {
    const open: { size: number; keys: Map<string, number> }[] = [];
    let valueCount = 0;
    const count = (offset: number): void => {
      const { fileValues, nodes } = DOCUMENT_LIMITS;
      const around = open.at(-1);
      const excess =
        ++valueCount > fileValues
          ? `The file holds more than ${formatCount(fileValues)} values.`
          : around && ++around.size > nodes && `There are more than ${formatCount(nodes)} entries here.`;
      if (excess) fail("past-limit", `${excess} That is past the limit.`, this.placeAt(offset, 1));
    };
    const enter = (offset: number): void => {
      count(offset);
      if (open.push({ size: 0, keys: new Map() }) > MAX_DEPTH)
        fail("nested-too-deeply", "Brackets are nested too deeply here.", this.placeAt(offset, 1));
    };
    const leave = (): void => void open.pop();
    const onObjectProperty = (name: string, offset: number, length: number): void => {
      if (name === "__proto__")
        fail("reserved-name", `"${name}" is a reserved name.`, this.placeAt(offset, length));
      const first = open.at(-1)?.keys.get(name);
      if (first !== undefined) {
        fail("duplicate-key", `"${name}" appears twice. Rename or remove one of them.`, {
          ...this.placeAt(offset, length),
          notes: [{ message: "The first is here.", location: this.placeAt(first, length).location }],
        });
      }
      open.at(-1)?.keys.set(name, offset);
    };
    visit(
      this.text,
      {
        onObjectBegin: enter,
        onArrayBegin: enter,
        onObjectEnd: leave,
        onArrayEnd: leave,
        onObjectProperty,
        onLiteralValue: (_, offset) => count(offset),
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
              : (explainLookAlike(this.text.charAt(offset)) ??
                SYNTAX_MESSAGES[printParseErrorCode(error)] ??
                "This is not valid JSON.");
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
