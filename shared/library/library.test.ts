import { expect, test } from "vitest";
import { libraryFor, readLibrary } from "./library";

const read = (text, origin = "user") => readLibrary([{ path: "mine.qbl", text, origin }]);

test("a doc comment gives a node its words, ranges and defaults", () => {
  const { definitions } = read(`
    /**
     * Ripple
     *
     * Rings that spread
     * from the origin.
     * @category Patterns
     * @search waves, pond rings
     * @in point [implicit position] Where to look.
     * @in rings [range 0.5..20; log] Rings in
     *   each unit.
     * @in style [menu Soft, Hard]
     * @in tint [label Colour; default #ff000080]
     */
    __verse ripple(qb_point point, qb_color tint, float *height |
        float rings = 4e0f; int style = 1; qb_point shift = (qb_point){-1.5f, .25f};){}`);
  expect(definitions.get("ripple")).toMatchObject({
    kind: "verse",
    label: "Ripple",
    help: "Rings that spread from the origin.",
    category: "Patterns",
    search: ["waves", "pond rings"],
    effect: false,
    outputs: [{ key: "height", type: "number" }],
    inputs: [
      { key: "point", type: "point", implicit: "position", help: "Where to look." },
      { key: "rings", min: 0.5, max: 20, logarithmic: true, default: 4, help: "Rings in each unit." },
      { key: "style", options: ["Soft", "Hard"], default: 1, host: true },
      { key: "tint", label: "Colour", default: [1, 0, 0, 128 / 255] },
      { key: "shift", default: [-1.5, 0.25] },
    ],
  });
});

test("a buffer's sizes are no sockets, and writing one is an effect", () => {
  const node = read("__verse mark(__global const float *a, int a_width, __global int *b){}").definitions.get(
    "mark",
  );
  expect(node).toMatchObject({
    category: "My nodes",
    effect: true,
    inputs: [{ key: "a", whole: true }],
    outputs: [{ key: "b", whole: true }],
  });
});

test("a verse that no wire can feed is left out, with the reason", () => {
  const library = read("__verse odd(event_t e){}");
  expect(library.definitions.has("odd")).toBe(false);
  expect(library.diagnostics).toMatchObject([{ code: "unsupported-socket", location: { line: 1 } }]);
});

test("a document's own definitions hide the library's", () => {
  const base = read("__verse one(float *x){}");
  const document = { scribbles: { "own.qbl": "__verse one(int *x){}" } };
  expect(libraryFor(base, document).definitions.get("one").outputs[0].type).toBe("integer");
  expect(libraryFor(base, document)).toBe(libraryFor(base, { ...document }));
  expect(base.definitions.get("one").outputs[0].type).toBe("number");
});

test("the core library's names cannot be hidden", () => {
  const library = readLibrary([
    { path: "/app/core/buffers.qbl", text: "__verse load(float *x){}", origin: "built-in" },
    { path: "mine.qbl", text: "__verse load(int *x){}", origin: "user" },
  ]);
  expect(library.definitions.get("load").origin).toBe("built-in");
  expect(library.diagnostics).toMatchObject([{ code: "core-name", location: { file: "mine.qbl" } }]);
});
