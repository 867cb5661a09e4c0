import type { GraphDocument, GraphNode, Nodes, Value } from "#shared/graph/schema";
import { readLibrary } from "#shared/library/library";
import type { OutputData } from "#shared/protocol/engine";
import type { Engine } from "../../engine/types";
import { assetsDirectory } from "../../paths";
import { readLibraryFiles } from "../../scribbles/library-files";
import { renderFrames } from "../render";
import type { RenderedFrame, RenderOptions } from "../types";

export const library = readLibrary(readLibraryFiles().filter(({ origin }) => origin === "built-in"));

/** A node in short: its type, its parent (`"frame"` or `"frame:slot"`), its inputs, and any other fields. */
export type NodeSketch = [
  type: string,
  parent?: string,
  inputs?: Record<string, unknown>,
  more?: Partial<GraphNode>,
];

/** An input written `"<node.socket"` is a wire; anything else is a value. */
export function sketchNodes(sketches: Record<string, NodeSketch>): Nodes {
  const entries = Object.entries(sketches).map(([id, [type, place, inputs = {}, more]]) => {
    const [parent, slot] = place ? place.split(":") : [];
    const node: GraphNode = { type, x: 0, y: 0, parent, slot, values: {}, wires: {}, ...more };
    for (const [key, input] of Object.entries(inputs)) {
      const wire = typeof input === "string" && /^<([^.]+)\.(.+)$/.exec(input);
      if (wire) node.wires![key] = { node: wire[1]!, socket: wire[2]! };
      else node.values![key] = input as Value;
    }
    return [id, node];
  });
  return JSON.parse(JSON.stringify(Object.fromEntries(entries)));
}

export function sketch(
  sketches: Record<string, NodeSketch>,
  more: Partial<GraphDocument> = {},
): GraphDocument {
  return { format: 1, width: 8, height: 4, nodes: sketchNodes(sketches), ...more };
}

export function numbersOf({ format, bytes }: OutputData): number[] {
  const { buffer } = new Uint8Array(bytes);
  if (format === "srgb8") return [...bytes];
  if (format === "srgb16") return [...new Uint16Array(buffer)];
  return [
    ...(format === "integer" || format === "toggle" ? new Int32Array(buffer) : new Float32Array(buffer)),
  ];
}

/** The last frame, with each Output node's numbers under its label. */
export async function render(
  engine: Engine & { deviceId: string },
  document: GraphDocument,
  { directory = `${assetsDirectory}/examples`, ...options }: RenderOptions & { directory?: string } = {},
): Promise<RenderedFrame & { values: Record<string, number[]> }> {
  let last!: RenderedFrame;
  for await (last of renderFrames(
    engine,
    { document, library, directory },
    { deviceId: engine.deviceId, ...options },
  ));
  return {
    ...last,
    get values() {
      return Object.fromEntries(last.outputs.map((output) => [output.name, numbersOf(output)]));
    },
  };
}

/**
 * Oclgrind's findings, less the races that are meant: Plot reads a pixel, and what is known of it, to see
 * whether an atomic write is needed. Both only grow, so a stale read costs an atomic and changes nothing.
 */
export function faultsIn(report: string): string[] {
  const isPlotsRead = (finding: string) =>
    finding.startsWith("Read-write data race") &&
    finding.split(/atomic_max\(picture \+ index, value\)|\n.*(?:known\)|run\.[xy]).*/).length === 3;
  const findings = report.split(/\n(?=\S)/).filter(Boolean);
  return findings.filter(
    (finding) => !isPlotsRead(finding) && !/errors generated - suppressing/.test(finding),
  );
}
