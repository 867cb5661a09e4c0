import { expect, test } from "vitest";
import { checkDocument } from "#shared/graph/checks/check-document";
import { libraryFor, readLibrary } from "#shared/library/library";
import { library as builtIn, sketch } from "../pipeline/testing/graphs";
import { withLibraryCopies, withoutLibraryCopies } from "./library-copies";
import { readLibraryFiles } from "./library-files";

const WRAP = { label: "Wrap", inputs: [], outputs: [], nodes: { inner: { type: "twice", x: 0, y: 0 } } };

const libraryWith = (factor: number, unused = "secret") =>
  readLibrary([
    ...readLibraryFiles().filter(({ origin }) => origin === "built-in"),
    {
      path: "/me/helpers.qbl",
      origin: "user",
      text: `float scaled(float x){ return ${factor} * x; }\nint ${unused}();`,
    },
    {
      path: "/me/my nodes.qbl",
      origin: "user",
      text: "/** Twice */\n__verse twice(float x, float *y){ *y = scaled(x); }",
    },
    { path: "/me/wrap.qgroup", origin: "user", text: JSON.stringify(WRAP) },
  ]);

const document = sketch({ poem: ["@poem"], wrap: ["wrap", "poem"] });
const saved = withLibraryCopies(libraryWith(2), document);

test("a saved document carries what it uses of the user's library, and no more", () => {
  expect(saved.groups).toEqual({ wrap: WRAP });
  expect(saved.scribbles).toEqual({
    "library-helpers.qbl": "float scaled(float x){ return 2 * x; }\n",
    "library-my_nodes.qbl": "/** Twice */\n__verse twice(float x, float *y){ *y = scaled(x); }\n",
  });
  expect(
    checkDocument(libraryFor(builtIn, saved), saved).filter(({ severity }) => severity === "error"),
  ).toEqual([]);
});

test("the copies go where the library says the same, and stay where it differs or is missing", () => {
  expect(withoutLibraryCopies(libraryWith(2, "other"), saved)).toEqual(document);
  expect(Object.keys(withoutLibraryCopies(libraryWith(3), saved).scribbles!)).toEqual([
    "library-helpers.qbl",
  ]);
  expect(withoutLibraryCopies(builtIn, saved)).toEqual(saved);
});
