import { expect, test } from "vitest";
import { newDocument } from "#shared/graph/file/new-document";
import type { GraphDocument } from "#shared/graph/schema";
import { readLibrary } from "#shared/library/library";
import { ChosenFiles } from "./chosen-files";
import { withFullPaths, withRelativePaths } from "./file-paths";

const library = readLibrary([]);
const at = { x: 0, y: 0 };

/** Names a file in every way that a document can, beside text that only looks like one. */
function naming(file: string): GraphDocument {
  const socket = { key: "source", label: "Source", type: "file", default: file } as const;
  return {
    ...newDocument(),
    nodes: {
      photo: { type: "@photo", ...at, values: { file } },
      empty: { type: "@photo", ...at, values: { file: "" } },
      slides: { type: "@photo", ...at, keyframes: { file: [{ frame: 0, value: file, easing: "hold" }] } },
      table: { type: "@table", ...at, values: { file, column: "a.png" } },
      control: { type: "@control", ...at, sockets: [socket], values: { value: file } },
      note: { type: "@note", ...at, values: { text: "a.png" } },
      framed: { type: "frame", ...at, values: { source: file } },
      unknown: { type: "gone", ...at, values: { file: "a.png" } },
    },
    groups: {
      frame: {
        label: "Frame",
        inputs: [socket],
        outputs: [],
        nodes: { inner: { type: "@photo", ...at, values: { file } } },
      },
    },
  };
}

test("a document saved elsewhere still names the same files", () => {
  const open = withFullPaths(naming("photos/a.png"), library.definitions, "/home/work");
  expect(open).toEqual(naming("/home/work/photos/a.png"));
  expect(withRelativePaths(open, library.definitions, "/home/work")).toEqual(naming("photos/a.png"));
  expect(withRelativePaths(open, library.definitions, "/home/other")).toEqual(naming("../work/photos/a.png"));
});

test("a file that the user never chose is left out", () => {
  const chosen = new ChosenFiles();
  chosen.addAllIn({ document: naming("/home/a.png"), name: "", warnings: [] }, library);
  expect(chosen.confine(naming("/home/a.png"), library)).toEqual(naming("/home/a.png"));
  expect(chosen.confine(naming("/home/b.png"), library)).toEqual(naming(""));
});
