import { expect, test, vi } from "vitest";
import { VIEW_OUTPUT } from "#shared/protocol/preview";
import { suiteEngine } from "../testing/suite-engine";
import { createPreviewSession } from "./preview-session";
import { library, numbersOf, sketch } from "./testing/graphs";

const engine = suiteEngine();

function open() {
  const events = [];
  const messages = [];
  const run = (job, options) =>
    engine().run(job, { ...options, onViewer: (message) => messages.push(message) });
  const session = createPreviewSession({ ...engine(), run }, (event) => events.push(event));
  let revision = 0;
  const send = (document, more = {}) =>
    session.request(
      { revision: ++revision, document, size: { width: 4, height: 2 }, frame: 0, epoch: 0, ...more },
      { library, directory: "." },
    );
  const settled = () => events.find((event) => event.kind === "settled" && event.revision === revision);
  const show = async (document, more) => {
    send(document, more);
    await vi.waitUntil(settled, { timeout: 120_000, interval: 5 });
    const view = messages
      .findLast(({ tag }) => tag === revision)
      ?.outputs.find(({ name }) => name === VIEW_OUTPUT);
    return { ...settled(), view };
  };
  return { session, send, show, messages };
}

const twoPoems = (red, alpha = 1, formula = "n") =>
  sketch({
    first: ["@poem"],
    color: ["make_color", "first", { red, alpha }],
    second: ["@poem", undefined, { domain: 1 }],
    amount: ["@formula", "second", { formula, n: 0 }],
    mixed: ["mix_values", "second", { from: "<color.color", to: [0, 0, 1, 1], amount: "<amount.result" }],
    viewer: ["@viewer", undefined, { picture: "<mixed.result" }],
  });

test("values and sizes never build, and only the poems after a change run again", async () => {
  const { show } = open();
  const before = await show(twoPoems(1));
  const moved = await show(twoPoems(0.2), { size: { width: 6, height: 3 } });
  expect(moved.view.shape).toEqual([6, 3]);
  expect(numbersOf(moved.view).slice(0, 4)).toEqual([51, 0, 0, 255]);
  expect(moved.report.totalBuildCount).toBe(before.report.totalBuildCount);

  const renamed = twoPoems(0.2);
  for (const node of Object.values(renamed.nodes)) node.label = `Renamed ${Math.random()}`;
  expect((await show(renamed, { size: { width: 6, height: 3 } })).report.totalBuildCount).toBe(
    before.report.totalBuildCount,
  );
  await show(twoPoems(0.2), { size: { width: 6, height: 3 } });

  // A number that no cache has seen, so the driver must build this poem, and this one alone.
  const edited = await show(twoPoems(0.2, 1, `n * ${Math.random()}`), { size: { width: 6, height: 3 } });
  expect(edited.report.totalBuildCount).toBe(before.report.totalBuildCount + 1);
  expect(edited.report.profile.map(({ node, cached, itemCount }) => [node, cached, itemCount])).toEqual([
    ["first", true, 18],
    ["second", false, 18],
  ]);
});

test("the newest request wins over those still waiting", async () => {
  const { send, show, messages } = open();
  for (let step = 0; step < 50; step++) send(twoPoems(step / 100));
  expect(numbersOf((await show(twoPoems(1))).view)[0]).toBe(255);
  expect(messages).toHaveLength(1);
});

test("a probe shows any socket, as numbers unless it is a picture", async () => {
  const { view } = await open().show(twoPoems(1), { probe: { node: "first", socket: "index" } });
  expect([view.format, view.shape, numbersOf(view)]).toEqual(["integer", [4, 2], [0, 1, 2, 3, 4, 5, 6, 7]]);
});

test("numbers are worked out at the document's size, whatever the window's", async () => {
  const document = twoPoems(1);
  document.nodes.out = { type: "@output", x: 0, y: 0, wires: { value: { node: "first", socket: "index" } } };
  const { show, messages } = open();
  const { view } = await show(document);
  expect(view.shape).toEqual([4, 2]);
  expect(messages[0].outputs.find(({ name }) => name === "out").shape).toEqual([8, 4]);
});

const withOwnVerse = (body, wired = true) =>
  sketch(
    {
      p: ["@poem"],
      own: ["broken", "p", {}, { label: "Mine" }],
      viewer: ["@viewer", undefined, { picture: wired ? "<own.x" : "<p.uv" }],
    },
    { scribbles: { "own.qbl": `// Before.\n\n/** Help. */\n__verse broken(float *x){\n    ${body}\n}` } },
  );

test.each([
  ["the compiler", "*x = angel;", "angel"],
  ["the driver", "*x = x->y;", "float"],
])("an error from %s lands on its node, at its line in the node's own file", async (_, body, word) => {
  const { diagnostics, report } = await open().show(withOwnVerse(body));
  expect(report).toBeUndefined();
  expect(diagnostics[0]).toMatchObject({
    severity: "error",
    node: "own",
    location: { file: "own.qbl", line: 5 },
  });
  expect(diagnostics[0].message).toMatch(new RegExp(`^Mine did not compile: .*${word}`));
});

test("a fault that no result needs is reported, and the picture still runs", async () => {
  const document = twoPoems(1);
  document.nodes.stray = { type: "@formula", parent: "first", x: 0, y: 0, values: { formula: "2 +" } };
  const { diagnostics, view } = await open().show(document);
  expect(diagnostics).toMatchObject([{ node: "stray" }]);
  expect(numbersOf(view)[0]).toBe(255);
});

test("a node says that the device lacks its extension before any build", async () => {
  const document = withOwnVerse("*x = 1;");
  document.scribbles["own.qbl"] = document.scribbles["own.qbl"].replace("Help.", "@requires cl_made_up");
  const { diagnostics } = await open().show(document, { paused: true });
  expect(diagnostics).toMatchObject([
    { code: "missing-extension", node: "own", message: "Mine needs cl_made_up, which this device lacks." },
  ]);
});

test("the drawer's text knows each node's lines, and holds only the definitions in use", async () => {
  const { show, session } = open();
  await show(twoPoems(1), { paused: true });
  const { scribble, opencl, scribbleLines, openclLines } = await session.code();
  const linesOf = (text, runs) =>
    runs
      .filter(({ node }) => node === "color")
      .flatMap(({ first, last }) => text.split("\n").slice(first - 1, last))
      .join("\n");
  expect(linesOf(scribble, scribbleLines)).toContain("@VCALL make_color(");
  expect(linesOf(opencl, openclLines)).toContain("qb_srgb_to_linear(red)");
  expect(scribble).not.toContain("chaos_game");
});
