import { expect, test } from "vitest";
import { library as builtIn } from "../../../electron/host/pipeline/testing/graphs";
import { Editor, sketch } from "../edits/testing/editor";
import type { GraphDocument, Group } from "../schema";
import { bypassSource } from "./bypass";
import { checkDocument } from "./check-document";

type Nodes = Parameters<typeof sketch>[0];

const poem = { type: "@poem" };
const errorsOf = (document: GraphDocument) =>
  new Editor(document).errors.map(({ code, node }) => `${code} ${node}`);
const groupOf = (nodes: Nodes, more?: Partial<Group>): Group => ({
  label: "G",
  inputs: [],
  outputs: [],
  nodes: sketch(nodes).nodes,
  ...more,
});

test.each<[string[], Nodes]>([
  [["misplaced-node a"], { a: { type: "noise" } }],
  [["misplaced-node a"], { poem, a: { type: "@time", parent: "poem" } }],
  [["misplaced-node a"], { poem, a: { type: "blur", parent: "poem" } }],
  [["misplaced-node a"], { poem, a: { type: "@poem", parent: "poem" } }],
  [["misplaced-node a"], { passes: { type: "@passes" }, a: { type: "noise", parent: "passes" } }],
  [["misplaced-node a"], { time: { type: "@time" }, a: { type: "@note", parent: "time" } }],
  [
    ["misplaced-node a"],
    { poem, c: { type: "choose", parent: "poem" }, a: { type: "noise", parent: "c", slot: "z" } },
  ],
  [["misplaced-node a"], { a: { type: "@group-input" } }],
  [["unknown-node a"], { a: { type: "gone" }, v: { type: "@viewer", wires: { picture: "a.out" } } }],
  [["formula-mistake a"], { poem, a: { type: "@formula", parent: "poem", values: { formula: "sin(" } } }],
  [["bad-value a"], { poem, a: { type: "noise", parent: "poem", values: { style: 7 } } }],
  [["no-slots a"], { poem, a: { type: "choose", parent: "poem", slots: [] } }],
  [
    ["duplicate-socket a"],
    { a: { type: "@passes", sockets: [{ key: "count", label: "", type: "number" }] } },
  ],
  [["cannot-carry a"], { a: { type: "@passes", sockets: [{ key: "k", label: "", type: "text" }] } }],
  [["dangling-wire v"], { v: { type: "@viewer", wires: { picture: "a.out" } } }],
  [["unknown-output v"], { a: { type: "@time" }, v: { type: "@viewer", wires: { picture: "a.out" } } }],
  [
    ["needs-split b"],
    {
      poem,
      a: { type: "tint", parent: "poem" },
      b: { type: "sharpen", parent: "poem", wires: { picture: "a.color" } },
    },
  ],
  [
    ["cycle b", "cycle c"],
    {
      poem,
      other: poem,
      a: { type: "halve", parent: "poem" },
      b: { type: "halve", parent: "other", wires: { x: "a.result" } },
      c: { type: "halve", parent: "poem", wires: { x: "b.result" } },
    },
  ],
])("%j is reported", (errors, nodes) => {
  expect(errorsOf(sketch(nodes))).toEqual(errors);
});

test("a problem in a group in use has the path to its node", () => {
  const groups = {
    outer: groupOf({ b: { type: "inner" } }),
    inner: groupOf({ c: { type: "gone" } }),
    idle: groupOf({ d: { type: "gone" } }),
  };
  expect(errorsOf({ ...sketch({ a: { type: "outer" } }), groups })).toEqual(["unknown-node a/b/c"]);
});

test("a group that contains itself is reported", () => {
  const groups = { one: groupOf({ b: { type: "two" } }), two: groupOf({ c: { type: "one" } }) };
  expect(errorsOf({ ...sketch({ a: { type: "one" } }), groups })).toEqual(["group-cycle a/b/c"]);
});

test.each([
  [30, "past-limit"],
  [5000, "nested-too-deeply"],
])("%i groups that each use the next twice are refused without being written out", (count, code) => {
  const groups = Object.fromEntries(
    Array.from({ length: count }, (_, level) => {
      const type = level + 1 < count ? `g${level + 1}` : "@time";
      return [`g${level}`, groupOf({ a: { type }, b: { type } })];
    }),
  );
  expect(errorsOf({ ...sketch({ a: { type: "g0" } }), groups })).toContainEqual(
    expect.stringContaining(code),
  );
});

test("a loose group asks of its poem what its contents need", () => {
  const color = (key: string, whole?: boolean) => [{ key, label: key, type: "color" as const, whole }];
  const groups = {
    sharp: groupOf(
      {
        in: { type: "@group-input" },
        s: { type: "sharpen", wires: { picture: "in.picture" } },
        out: { type: "@group-output", wires: { result: "s.result" } },
      },
      { inputs: color("picture"), outputs: color("result", true) },
    ),
  };
  const nodes: Nodes = {
    poem,
    tint: { type: "tint", parent: "poem" },
    repeat: { type: "repeat", parent: "poem" },
    a: { type: "sharp", parent: "repeat" },
    b: { type: "sharp", parent: "poem", wires: { picture: "tint.color" } },
  };
  expect(errorsOf({ ...sketch(nodes), groups })).toEqual(["misplaced-node a", "needs-split b"]);
});

test("every built-in group is sound", () => {
  const types = [...builtIn.definitions.values()].filter(({ group }) => group).map(({ type }) => type);
  const problems = checkDocument(builtIn, sketch(Object.fromEntries(types.map((type) => [type, { type }]))));
  expect(types).toContain("blur");
  expect(problems.filter(({ node }) => node?.includes("/"))).toEqual([]);
});

test("a bypassed node passes on the input that suits each output", () => {
  const { scope } = new Editor(
    sketch({
      time: { type: "@time" },
      photo: { type: "@photo" },
      poem,
      swirl: { type: "swirl", parent: "poem", wires: { twist: "time.seconds", picture: "photo.picture" } },
      length: { type: "@length", wires: { value: "time.frame" } },
    }),
  );
  expect(bypassSource(scope, "swirl", "picture")?.node).toBe("photo");
  expect(bypassSource(scope, "swirl", "moved")?.node).toBe("time");
  expect(bypassSource(scope, "length", "length")).toBeUndefined();
});
