// Inputs of any size, from a seed. QUIBBLE_SEED gives others, which nothing can have been tuned to.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { newDocument } from "#shared/graph/file/new-document";
import type { GraphDocument, Nodes, SocketRef, Value } from "#shared/graph/schema";
import type { Picture } from "../../electron/host/media/picture";
import { assetsDirectory } from "../../electron/host/paths";

const SEED = Number(process.env.QUIBBLE_SEED ?? 1);

function randomNumbers(): () => number {
  const generator = xoroshiro128plus(SEED);
  // Its first numbers follow the seed closely.
  generator.jump();
  return () => uniformFloat64(generator);
}

export const pixelsOf = (megapixels: number): { width: number; height: number } => {
  const height = 2 * Math.round(Math.sqrt((megapixels * 1e6 * 9) / 16) / 2);
  return { width: 2 * Math.round((height * 8) / 9), height };
};

const DISTORTIONS = ["turn", "move", "scale"];
const NODES_PER_ROW = 10;

/**
 * Poems in a chain, each bending a pattern and laying it over the last. Verse `i` of poem `p` has the id
 * `p<p>-<i>`, and the first is always a Turn. Poems differ in their values but take their verses from three
 * recipes, so the driver has as much to build at any length. Time turns the last one, if `animated`.
 */
export function generatedGraph(
  nodeCount: number,
  { versesPerPoem = 24, animated = false } = {},
): GraphDocument {
  const random = randomNumbers();
  const near = (centre: number): number => Math.round((centre + (random() - 0.5) / 10) * 1000) / 1000;
  const recipes = Array.from({ length: 3 }, () =>
    Array.from({ length: versesPerPoem - 2 }, (_, index) => DISTORTIONS[index && Math.floor(random() * 3)]),
  );
  const poemCount = Math.max(1, Math.round(nodeCount / (versesPerPoem + 1)));
  const columnCount = Math.ceil(Math.sqrt(poemCount / 3));
  const poemHeight = 200 + 240 * Math.ceil(versesPerPoem / NODES_PER_ROW);
  const nodes: Nodes = animated ? { time: { type: "@time", x: -300, y: 0 } } : {};
  let below: SocketRef | undefined;
  for (let poem = 0; poem < poemCount; poem++) {
    const parent = `p${poem}`;
    const [x, y] = [(poem % columnCount) * 2700, Math.floor(poem / columnCount) * poemHeight];
    nodes[parent] = { type: "@poem", x, y };
    for (const [index, type = ""] of [...(recipes[poem % 3] ?? []), "quadrants", "lay_over"].entries()) {
      const before = (socket: string): SocketRef => ({ node: `${parent}-${index - 1}`, socket });
      const wires: Record<string, SocketRef> = {};
      const values: Record<string, Value> = {};
      if (type === "lay_over") Object.assign(wires, { top: before("color") }, below && { background: below });
      else if (index > 0) wires.point = before("result");
      else if (animated && poem === poemCount - 1) wires.angle = { node: "time", socket: "phase" };
      if (type === "turn") values.angle = near(0);
      nodes[`${parent}-${index}`] = {
        type,
        parent,
        x: 140 + (index % NODES_PER_ROW) * 230,
        y: 70 + Math.floor(index / NODES_PER_ROW) * 240,
        ...(type === "turn" && { values }),
        ...(Object.keys(wires).length > 0 && { wires }),
      };
    }
    below = { node: `${parent}-${versesPerPoem - 1}`, socket: "color" };
  }
  nodes.viewer = { type: "@viewer", x: -300, y: 300, wires: below && { picture: below } };
  return { ...newDocument(), width: 320, height: 180, nodes };
}

/** One poem of verse calls, some under conditions. Run on `data`, it adds `total` to each item. */
export function generatedScribble(callCount: number): { text: string; total: number } {
  const random = randomNumbers();
  const verseCount = Math.ceil(callCount / 10);
  const verses = Array.from(
    { length: verseCount },
    (_, index) => `__verse add_${index}(__global int *to | int amount = 1;){\n    to[_idx] += amount;\n}\n`,
  );
  let total = 0;
  const calls = Array.from({ length: callCount }, () => {
    const amount = Math.floor(random() * 100);
    total += amount;
    const call = `@VCALL add_${Math.floor(random() * verseCount)}(data | amount = ${amount};);`;
    return random() < 0.1 ? `    if (_idx >= 0) ${call}\n` : `    ${call}\n`;
  });
  return { text: `${verses.join("\n")}\n__poem run(__global int *data){\n${calls.join("")}}\n`, total };
}

/** Six columns as a spreadsheet saves them. The first of numbers is `units`, which has gaps. */
export function generatedTable(rowCount: number): { text: string; unitCount: number; unitSum: number } {
  const random = randomNumbers();
  let [unitCount, unitSum] = [0, 0];
  const rows = Array.from({ length: rowCount }, (_, row) => {
    const units = random() < 0.02 ? undefined : Math.floor(random() * 12);
    unitCount += Number(units !== undefined);
    unitSum += units ?? 0;
    const [price, weight, drift] = [(random() * 500).toFixed(2), (random() * 90).toFixed(3), random() - 0.5];
    return `2024-03-${10 + (row % 19)},"Shop ${row % 97}, north",${units ?? ""},${price},${weight},${drift}\r\n`;
  });
  return { text: `day,shop,units,price,weight,drift\r\n${rows.join("")}`, unitCount, unitSum };
}

/** Smooth colours with grain, which compress about as well as a photograph. */
export function generatedPhoto({ width, height }: { width: number; height: number }): Picture {
  const random = randomNumbers();
  const grain = Uint8Array.from({ length: 65_521 }, () => random() * 12);
  const bytes = new Uint8Array(4 * width * height);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      const speck = grain[at % grain.length] as number;
      bytes[at] = (240 * x) / width + speck;
      bytes[at + 1] = (240 * y) / height + speck;
      bytes[at + 2] = 100 + speck;
      bytes[at + 3] = 255;
    }
  }
  return { format: "srgb8", shape: [width, height], bytes };
}

/** Shows a photo as it is. */
export function photoGraph(file: string): GraphDocument {
  const viewer = { type: "@viewer", x: 300, y: 0, wires: { picture: { node: "photo", socket: "picture" } } };
  return { ...newDocument(), nodes: { photo: { type: "@photo", x: 0, y: 0, values: { file } }, viewer } };
}

/** The gallery's statistics and charts, of another table. */
export function tableGraph(file: string): GraphDocument {
  const text = readFileSync(join(assetsDirectory, "examples", "table-stats.qgraph"), "utf8");
  return JSON.parse(text.replace(/"tables\/[^"]+"/, JSON.stringify(file)));
}
