import type { NodeLines } from "../../protocol/preview";
import type { Location } from "../../scribble/types";
import type { BodyLine } from "./body";
import type { UsedDefinition } from "./definitions";

/** Generated text, and where each line of it comes from. */
export class Scribble {
  readonly text: string;
  private readonly definitions: (UsedDefinition & { first: number; last: number })[] = [];
  /** By line of the text, from 1. */
  private readonly nodes = new Map<number, string>();

  constructor(
    readonly path: string,
    definitions: readonly UsedDefinition[],
    poems: readonly (readonly BodyLine[])[],
    /** Text that comes before the definitions. */
    opening: readonly (readonly BodyLine[])[] = [],
  ) {
    const pieces: string[] = [];
    let line = 1;
    const add = (lines: readonly BodyLine[]): void => {
      for (const { node } of lines) {
        if (node !== undefined) this.nodes.set(line, node);
        line++;
      }
      pieces.push(lines.map(({ text }) => text).join("\n"));
      line++;
    };
    for (const lines of opening) add(lines);
    for (const definition of definitions) {
      const last = line + definition.text.split("\n").length - 1;
      this.definitions.push({ ...definition, first: line, last });
      pieces.push(definition.text);
      line = last + 2;
    }
    for (const lines of poems) add(lines);
    this.text = `${pieces.join("\n\n")}\n`;
  }

  private definitionAt({ file, line }: Location): Scribble["definitions"][number] | undefined {
    return file === this.path
      ? this.definitions.find(({ first, last }) => first <= line && line <= last)
      : undefined;
  }

  /** The node behind a place and the calls that led there, innermost first. */
  nodeOf(chain: readonly Location[]): string | undefined {
    const inPoems = chain.map(({ file, line }) => (file === this.path ? this.nodes.get(line) : undefined));
    return inPoems.find((node) => node !== undefined);
  }

  /** The first node that needs the library text at a place. */
  firstUserOf(location: Location): string | undefined {
    return this.definitionAt(location)?.node;
  }

  /** A place in library text, as a place in the file that it was taken from. */
  original(location: Location): Location {
    const definition = this.definitionAt(location);
    if (!definition?.source) return location;
    const { item, file } = definition.source;
    const line =
      item.location.line + (location.line - definition.first) - (item.comment?.split("\n").length ?? 0);
    const lineStart = file.text
      .split("\n", Math.max(line - 1, 0))
      .reduce((offset, text) => offset + text.length + 1, 0);
    const start = lineStart + location.column - 1;
    return {
      file: file.path,
      line,
      column: location.column,
      start,
      end: start + location.end - location.start,
    };
  }

  get nodeLines(): NodeLines[] {
    return toRuns(this.nodes);
  }
}

/** Joins neighbouring lines of one node. The lines must be in order. */
export function toRuns(nodesByLine: Iterable<readonly [number, string]>): NodeLines[] {
  const runs: NodeLines[] = [];
  for (const [line, node] of nodesByLine) {
    const last = runs.at(-1);
    if (last?.node === node && last.last === line - 1) last.last = line;
    else runs.push({ node, first: line, last: line });
  }
  return runs;
}
