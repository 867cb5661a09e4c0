import { execFileSync } from "node:child_process";
import { symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { DOCUMENT_LIMITS } from "#shared/graph/file/limits";
import type { GraphDocument, Group } from "#shared/graph/schema";
import { PNG_SIGNATURE, pngChunk } from "../../host/media/png-chunks";
import { type NodeSketch, sketch, sketchNodes } from "../../host/pipeline/testing/graphs";

/** Makes a file at `path`. */
export type Maker = (path: string) => void;

export const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index));

export const text =
  (make: () => string | Uint8Array): Maker =>
  (path) =>
    writeFileSync(path, make());
export const graph = (make: () => GraphDocument): Maker => text(() => JSON.stringify(make()));
export const endless: Maker = (path) => symlinkSync("/dev/zero", path);
export const namedPipe: Maker = (path) => void execFileSync("mkfifo", [path]);

/** It takes no room on the disk. */
export const sparse =
  (byteLength: number): Maker =>
  (path) => {
    writeFileSync(path, "");
    truncateSync(path, byteLength);
  };

function png(width: number, height: number, ...chunks: Buffer[]) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    PNG_SIGNATURE,
    pngChunk("IHDR", header),
    ...chunks,
    pngChunk("IEND", Buffer.alloc(0)),
  ]);
}

/** A whole, valid picture at one bit a pixel, which packs a thousand to one. */
export const blankPng = (side: number): Maker =>
  text(() => png(side, side, pngChunk("IDAT", deflateSync(Buffer.alloc((side / 8 + 1) * side)))));

export const pngWithGraphOf = (byteLength: number): Maker =>
  text(() => {
    const packed = deflateSync(Buffer.alloc(byteLength, " "));
    return png(1, 1, pngChunk("iTXt", Buffer.concat([Buffer.from("quibble-graph\0\x01\0\0\0"), packed])));
  });

export const pngOfEmptyChunks = (count: number): Maker =>
  text(() => png(1, 1, Buffer.alloc(12 * count, pngChunk("juNk", Buffer.alloc(0)))));

const viewing = (source: string): Record<string, NodeSketch> => ({
  poem: ["@poem"],
  viewer: ["@viewer", undefined, { picture: `<${source}` }],
});

export const withNodes = (nodes: Record<string, NodeSketch>, more?: Partial<GraphDocument>) =>
  sketch({ ...viewing("formula.result"), formula: ["@formula", "poem", { formula: "x" }], ...nodes }, more);

/** Each group holds a chain of `width` of the next, so the innermost is there `width ** depth` times. */
export function nestedGroups(depth: number, width: number): GraphDocument {
  const socket = { key: "v", label: "V", type: "number" } as const;
  const group = (level: number): Group => {
    const count = level < depth ? width : 0;
    const from = (index: number) => ({ v: `<${index === 0 ? "in" : `n${index - 1}`}.v` });
    const chain = times(count, (index) => [`n${index}`, [`g${level + 1}`, undefined, from(index)]]);
    const nodes = sketchNodes({
      in: ["@group-input"],
      ...Object.fromEntries(chain),
      out: ["@group-output", undefined, from(count)],
    });
    return { label: `G${level}`, inputs: [socket], outputs: [socket], nodes };
  };
  const groups = Object.fromEntries(times(depth + 1, (level) => [`g${level}`, group(level)]));
  return withNodes({ ...viewing("top.v"), top: ["g0", "poem", { v: "<formula.result" }] }, { groups });
}

/** Each group holds all of them, so there is a way down for each order in which they can be put. */
export function groupsInEachOther(count: number): GraphDocument {
  const nodes = sketchNodes(Object.fromEntries(times(count, (index) => [`n${index}`, [`g${index}`]])));
  const groups = times(count, (index) => [`g${index}`, { label: "G", inputs: [], outputs: [], nodes }]);
  return withNodes({ top: ["g0"] }, { groups: Object.fromEntries(groups) });
}

/** Each step reads the one before twice, once through a distortion, which copies all that feeds it. */
export function doublingDistortions(count: number): GraphDocument {
  const steps = times(count, (index) => {
    const last = index === 0 ? "<pattern.result" : `<sum${index - 1}.result`;
    return [
      [`swirl${index}`, ["swirl", "poem", { picture: last }]],
      [`sum${index}`, ["add", "poem", { a: last, b: `<swirl${index}.picture` }]],
    ];
  });
  return withNodes({
    pattern: ["@formula", "poem", { formula: "x*y" }],
    ...Object.fromEntries(steps.flat()),
    ...viewing(`sum${count - 1}.result`),
  });
}

export function nestedFrames(): GraphDocument {
  const frames = times(DOCUMENT_LIMITS.nesting + 1, (index) => [
    `r${index}`,
    ["repeat", index ? `r${index - 1}` : "poem"],
  ]);
  return withNodes(Object.fromEntries(frames));
}

/** A graph that reads the file, and its path. */
export function readerOf(folder: string, file: string): string {
  const nodes: Record<string, NodeSketch> = file.endsWith(".csv")
    ? {
        table: ["@table", undefined, { file, column: "a" }],
        out: ["@output", undefined, { value: "<table.values" }],
      }
    : {
        photo: ["@photo", undefined, { file }],
        viewer: ["@viewer", undefined, { picture: "<photo.picture" }],
      };
  writeFileSync(join(folder, "reader.qgraph"), JSON.stringify(sketch(nodes)));
  return "reader.qgraph";
}
