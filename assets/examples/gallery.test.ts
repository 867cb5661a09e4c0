import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { afterAll, describe, expect, test } from "vitest";
import { checkDocument } from "#shared/graph/checks/check-document";
import { parseDocument } from "#shared/graph/file/parse-document";
import { libraryFor } from "#shared/library/library";
import { setControls } from "../../electron/cli/controls";
import { listExamples } from "../../electron/host/documents/examples";
import { startTestEngine } from "../../electron/host/engine/testing/engine";
import { library, render, sketchNodes } from "../../electron/host/pipeline/testing/graphs";
import { temporaryFolder } from "../../electron/host/testing/temporary-folder";

const EXAMPLES = listExamples();
const size = { width: 160, height: 90 };
const parse = (name) =>
  parseDocument(readFileSync(EXAMPLES.find((example) => example.name === name).path, "utf8"), name);
const atFrame = (frame) => ({ size, frames: { first: frame, last: frame } });
const meanDifference = (a, b) =>
  a.reduce((sum, level, index) => sum + Math.abs(level - b[index]), 0) / a.length;

const engine = await startTestEngine();
afterAll(() => engine.dispose());

describe.each(EXAMPLES)("$name", ({ name, description, thumbnail }) => {
  const { document, diagnostics } = parse(name);
  const types = Object.values(document.nodes).map(({ type }) => type);

  test("is sound, and has a description, a note and a thumbnail", () => {
    expect([...diagnostics, ...checkDocument(libraryFor(library, document), document)]).toEqual([]);
    expect(description).toMatch(/\w.*[.?]$/);
    expect(types).toContain("@note");
    expect(thumbnail, "npx tsx scripts/generate-thumbnails.ts NAME makes it").toBeDefined();
  });

  test("gives numbers or draws a picture, which moves if it has a time bar", async () => {
    const { picture, outputs, warnings } = await render(engine, document, { size });
    expect(warnings).toEqual([]);
    if (!types.includes("@viewer")) return expect(outputs).not.toEqual([]);
    const pixels = new Uint32Array(new Uint8Array(picture.bytes).buffer);
    expect(pixels.filter((pixel) => pixel !== pixels[0]).length).toBeGreaterThan(pixels.length / 100);
    if (!document.timeline) return;
    const later = await render(engine, document, atFrame(10));
    expect(meanDifference(later.picture.bytes, picture.bytes)).toBeGreaterThan(0);
    if (types.includes("@feedback")) return;
    const looped = await render(engine, document, atFrame(document.timeline.frameCount));
    expect(meanDifference(looped.picture.bytes, picture.bytes)).toBeLessThan(0.1);
  });
});

test.each([8, 16])("photo-adjust leaves a photo of %d bits as it is, at its own size", async (bitDepth) => {
  const [width, height] = [257, 131];
  const Levels = bitDepth === 8 ? Uint8Array : Uint16Array;
  const levels = Levels.from(
    { length: width * height * 4 },
    (_, index) => Math.imul(index * index + index, 2654435761) >>> 12,
  );
  const photo = join(temporaryFolder(), "photo.png");
  const image = { width, height, data: Buffer.from(levels.buffer) };
  writeFileSync(photo, PNG.sync.write(image, { bitDepth }));
  const { picture } = await render(engine, setControls(parse("photo-adjust").document, [["photo", photo]]), {
    bitDepth,
  });
  expect(picture.shape).toEqual([width, height]);
  expect(meanDifference(new Levels(new Uint8Array(picture.bytes).buffer), levels)).toBe(0);
});

test("game-of-life follows Conway's rules, on a grid that wraps", async () => {
  const { document } = parse("game-of-life");
  Object.assign(
    document.nodes,
    sketchNodes({ cells: ["@output", "", { value: "<feedback.state" }, { label: "cells" }] }),
  );
  const aliveAt = async (frame) =>
    (await render(engine, document, atFrame(frame))).values.cells.map((cell) => Number(cell >= 1));
  const { width, height } = size;
  const step = (cells) =>
    cells.map((alive, item) => {
      const rows = [-1, 0, 1].map((down) => (Math.floor(item / width) + down + height) % height);
      const block = rows.flatMap((row) =>
        [-1, 0, 1].map((across) => cells[row * width + ((item + across + width) % width)]),
      );
      const around = block.reduce((sum, cell) => sum + cell) - alive;
      return Number(around === 3 || (alive && around === 2));
    });
  const expected = Array.from({ length: 12 }).reduce(step, await aliveAt(0));
  expect(expected.filter(Boolean).length).toBeGreaterThan(500);
  expect(await aliveAt(12)).toEqual(expected);
});
