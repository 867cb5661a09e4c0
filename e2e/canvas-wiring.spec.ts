import type { Nodes } from "#shared/graph/schema";
import { expect, from, SWIRLED, test } from "./canvas-driver";

const UNWIRED: Nodes = { ...SWIRLED, pattern: { ...SWIRLED.pattern!, wires: {} } };
const pointWire = (nodes: Nodes) => nodes.pattern?.wires?.point;

test("a wire is drawn, pulled off and put back by undo", async ({ canvas }) => {
  await canvas.open(UNWIRED);
  await expect(canvas.node("pattern")).toContainText("pixel's position");
  await canvas.drag(canvas.output("swirl", "result"), canvas.input("pattern", "point"));
  await canvas.expectNodes(pointWire).toEqual(from("swirl", "result"));

  await canvas.hold(canvas.input("pattern", "point"), await canvas.bare());
  await expect(canvas.hint).toHaveText("Let go to remove the wire");
  await canvas.page.mouse.up();
  await canvas.expectNodes(pointWire).toBeUndefined();
  await canvas.press("ControlOrMeta+z");
  await canvas.expectNodes(pointWire).toEqual(from("swirl", "result"));
});

test("while a wire is dragged, legal sockets are lit and the others say why not", async ({ canvas }) => {
  await canvas.open(SWIRLED);
  const row = (id: string, key: string) => canvas.input(id, key).locator("..");
  await canvas.hold(canvas.output("pattern", "color"), canvas.input("swirl", "twist"));
  await expect(canvas.hint).toContainText(/takes a number|loop|circle|itself/);
  await expect(row("swirl", "twist")).toHaveAttribute("data-wiring", "illegal");
  await expect(row("viewer", "picture")).toHaveAttribute("data-wiring", "legal");
  await canvas.press("Escape");
  await canvas.page.mouse.up();

  await canvas.hold(canvas.output("swirl", "result"), canvas.input("swirl", "point"));
  await expect(canvas.hint).toHaveClass(/refused/);
  await canvas.page.mouse.up();
  await expect(canvas.root.getByRole("img", { name: /^Wire from/ })).toHaveCount(2);
});

test("a conversion is announced while dragging and marked on the wire", async ({ canvas }) => {
  await canvas.open(SWIRLED);
  await canvas.hold(canvas.output("poem", "index"), canvas.input("pattern", "top_left"));
  await expect(canvas.hint).toHaveText("Turns a whole number into a colour");
  await canvas.page.mouse.up();
  await expect(canvas.root.locator(".wire-conversion")).toHaveCount(1);
});

test("a wire let go on empty canvas offers the nodes that fit, and wires the chosen one", async ({
  canvas,
}) => {
  await canvas.open(SWIRLED);
  await canvas.drag(canvas.output("pattern", "color"), await canvas.bare());
  await expect(canvas.page.getByRole("option", { name: /^Lay over/ })).toHaveCount(1);
  await expect(canvas.page.getByRole("option", { name: /^Make point/ })).toHaveCount(0);
  await canvas.pick("lay over", "Lay over");
  expect(Object.values((await canvas.added("lay_over")).wires!)).toEqual([from("pattern", "color")]);
});

test("a node dropped on a wire is spliced in as one step, and deleting it can reconnect", async ({
  canvas,
}) => {
  await canvas.open({ ...SWIRLED, turn: { type: "turn", parent: "poem", x: 130, y: 320 } });
  const middle = await canvas.wireMiddle(canvas.output("swirl", "result"), canvas.input("pattern", "point"));
  await canvas.hold(canvas.title("turn"), middle);
  await expect(canvas.hint).toHaveText("Into this wire");
  await canvas.page.mouse.up();
  await canvas.expectNodes(pointWire).toEqual(from("turn", "result"));
  await canvas.press("ControlOrMeta+z");
  await canvas
    .expectNodes((nodes) => [pointWire(nodes), nodes.turn?.y])
    .toEqual([from("swirl", "result"), 320]);
  await canvas.press("ControlOrMeta+Shift+z");
  await canvas.choose(canvas.title("turn"), "Delete and reconnect");
  await canvas
    .expectNodes((nodes) => [pointWire(nodes), nodes.turn])
    .toEqual([from("swirl", "result"), undefined]);
});

test("a wire two stanzas deep can be clicked and deleted", async ({ canvas }) => {
  await canvas.open({
    poem: { type: "@poem", x: 0, y: 0 },
    outer: { type: "repeat", parent: "poem", x: 130, y: 60 },
    inner: { type: "repeat", parent: "outer", x: 130, y: 100 },
    first: { type: "add", parent: "inner", x: 130, y: 100 },
    second: { type: "add", parent: "inner", x: 420, y: 100, wires: { a: from("first", "result") } },
    viewer: { type: "@viewer", x: 0, y: -160 },
  });
  await canvas.click(await canvas.wireMiddle(canvas.output("first", "result"), canvas.input("second", "a")));
  await canvas.press("Delete");
  await canvas
    .expectNodes((nodes) => [Object.keys(nodes).length, nodes.second?.wires?.a])
    .toEqual([6, undefined]);
});

test("nodes are reached, moved and wired by keyboard alone", async ({ canvas }) => {
  await canvas.open(UNWIRED);
  await canvas.node("swirl").focus();

  await canvas.press("ArrowRight");
  await expect(canvas.node("pattern")).toBeFocused();
  await canvas.press("Shift+ArrowDown");
  await canvas.expectNodes((nodes) => nodes.pattern?.y).toBe(76);
  await canvas.press("Tab", "Tab");
  await expect(canvas.input("pattern", "point")).toBeFocused();
  await canvas.press("Enter");
  await canvas.pick("swirl", "Swirl");
  await canvas.expectNodes(({ pattern }) => pattern?.wires?.point?.node).toBe("swirl");
  await expect(canvas.node("pattern")).toBeFocused();
  await canvas.press("ContextMenu");
  await canvas.page.getByRole("menuitem", { name: "Bypass" }).press("Enter");
  await canvas.expectNodes(({ pattern }) => pattern?.bypassed).toBe(true);
});

test("a click shows a node in the viewer, a drag does not, and empty canvas goes back", async ({
  canvas,
}) => {
  await canvas.open(SWIRLED);
  const mark = canvas.root.getByRole("img", { name: "Shown in the viewer" });
  const title = await canvas.point(canvas.title("pattern"));
  await canvas.drag(title, { ...title, y: title.y + 20 });
  await canvas.expectNodes((nodes) => nodes.pattern?.y).toBeGreaterThan(60);
  await expect(mark).toHaveCount(0);
  await canvas.click(canvas.title("pattern"));
  await expect(canvas.output("pattern", "color").locator("..").getByRole("img")).toBeVisible();
  await canvas.click(canvas.output("swirl", "result"));
  await expect(canvas.output("swirl", "result").locator("..").getByRole("img")).toBeVisible();
  await canvas.click(await canvas.bare());
  await expect(mark).toHaveCount(0);
});
