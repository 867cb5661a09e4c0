import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import type { Nodes } from "#shared/graph/schema";
import { expect, from, SWIRLED, test } from "./canvas-driver";

const count = (type: string) => (nodes: Nodes) =>
  Object.values(nodes).filter((node) => node.type === type).length;

test("a verse dragged from the palette gets a poem, and once wired the poem shows its time", async ({
  canvas,
}) => {
  await canvas.open({});
  await canvas.hold(await canvas.paletteEntry("Quadrants"), await canvas.point(canvas.root, 0.25, 0.6));
  await expect(canvas.hint).toContainText("Into a new poem");
  await canvas.page.mouse.up();
  const pattern = await canvas.added("quadrants");
  const poem = await canvas.added("@poem");
  expect(pattern.parent).toBe(poem.id);
  await canvas.press("Home");
  await canvas.drag(canvas.output(pattern.id, "color"), canvas.title("viewer"));
  await expect(
    canvas.node(poem.id).getByRole("button", { name: /s on the device, <?\d+% of the frame/ }),
  ).toBeVisible();
});

test("the first node shows at once, and one button makes it the picture", async ({ canvas }) => {
  await canvas.open({});
  await (await canvas.paletteEntry("Quadrants")).click();
  const { id } = await canvas.added("quadrants");
  await expect(canvas.node(id).getByRole("img", { name: "Shown in the viewer" })).toBeAttached();
  await canvas.root.getByRole("button", { name: "Wire Quadrants" }).click();
  await canvas.expectNodes((nodes) => nodes.viewer?.wires?.picture).toEqual(from(id, "color"));
  await expect(canvas.root.getByRole("img", { name: "Shown in the viewer" })).toHaveCount(0);
});

for (const [label, type] of [
  ["Flame", "flame"],
  ["Chaos game", "chaos_game"],
  ["Ray march", "ray_march"],
] as const) {
  test(`${label} arrives with its inside wired, and is the picture`, async ({ canvas }) => {
    await canvas.open({});
    await (await canvas.paletteEntry(label)).click();
    const { id } = await canvas.added(type);
    await canvas
      .expectNodes(
        (nodes) => Object.values(nodes).filter(({ parent, wires }) => parent === id && wires).length,
      )
      .toBeGreaterThan(1);
    await canvas.expectNodes((nodes) => nodes.viewer?.wires?.picture).toBeDefined();
    await expect(canvas.root.getByRole("button", { name: /s on the device/ }).first()).toBeAttached();
  });
}

test("search opens by double-click, Tab and Shift+A, and knows synonyms and slips", async ({ canvas }) => {
  await canvas.open(SWIRLED);
  await canvas.click(await canvas.bare(), { clickCount: 2 });
  await canvas.pick("rotate", "Turn");
  await canvas.added("turn");
  await canvas.moveTo(await canvas.point(canvas.root, 0.9, 0.1));
  await canvas.press("Tab");
  await canvas.pick("make color", "Make colour");
  await canvas.added("make_color");
  await canvas.press("Shift+A");
  await canvas.pick("repeet", "Repeat");
  await canvas.added("repeat");
});

test("a verse is dragged into a stanza, which grows, and out again", async ({ canvas }) => {
  await canvas.open({
    ...SWIRLED,
    loop: { type: "repeat", parent: "poem", x: 130, y: 300 },
    turn: { type: "turn", parent: "poem", x: 600, y: 300 },
  });
  const before = (await canvas.node("loop").boundingBox())!;
  await canvas.hold(canvas.title("turn"), await canvas.point(canvas.node("loop"), 0.5, 0.7));
  await expect(canvas.hint).toHaveText("Into Repeat");
  await expect(canvas.node("loop")).toHaveClass(/\blit\b/);
  await canvas.page.mouse.up();
  await canvas.expectNodes((nodes) => nodes.turn?.parent).toBe("loop");
  expect((await canvas.node("loop").boundingBox())!.height).toBeGreaterThan(before.height);
  await canvas.drag(canvas.title("turn"), await canvas.point(canvas.node("poem"), 0.9, 0.15));
  await canvas.expectNodes((nodes) => nodes.turn?.parent).toBe("poem");
});

test("Escape calls off a drag", async ({ canvas }) => {
  await canvas.open(SWIRLED);
  const before = await canvas.node("swirl").boundingBox();
  await canvas.hold(canvas.title("swirl"), await canvas.bare());
  await expect(canvas.hint).toContainText("Into a new poem");
  await canvas.press("Escape");
  await canvas.page.mouse.up();
  await expect.poll(() => canvas.node("swirl").boundingBox()).toEqual(before);
});

test("a node is dropped into one slot of a choice, which can hand back more values", async ({ canvas }) => {
  await canvas.open({
    poem: { type: "@poem", x: 0, y: 0 },
    choice: { type: "if_else", parent: "poem", x: 130, y: 60 },
  });
  const slot = canvas.node("choice").locator("[data-slot]").last();
  await canvas.drag(await canvas.paletteEntry("Add"), await canvas.point(slot, 0.3, 0.6));
  expect(await canvas.added("add")).toMatchObject({
    parent: "choice",
    slot: await slot.getAttribute("data-slot"),
  });
  await canvas.node("choice").getByRole("button", { name: "Add value" }).click();
  await canvas.expectNodes((nodes) => nodes.choice?.sockets).toHaveLength(2);
});

test("a stanza from the user's library gains and loses repeatable slots", async ({ canvas }) => {
  const folder = join(canvas.app.folder, "config/quibble/scribbles");
  mkdirSync(folder, { recursive: true });
  const stanza =
    "/**\n * Runs its first branch.\n * @slots Branch...\n */\n__stanza fan(){\n  __split_stanza();\n}\n";
  writeFileSync(join(folder, "fan.qbl"), stanza);
  await expect(await canvas.paletteEntry("Fan")).toBeVisible();
  await canvas.open({
    poem: { type: "@poem", x: 0, y: 0 },
    fan: { type: "fan", parent: "poem", x: 130, y: 60 },
  });
  await canvas.node("fan").getByRole("button", { name: "Add branch" }).click();
  await expect(canvas.node("fan").locator("[data-slot]")).toHaveCount(3);
  await canvas.node("fan").getByRole("button", { name: "Remove Branch 1" }).click();
  await canvas.expectNodes((nodes) => nodes.fan?.slots).toEqual(["b", expect.any(String)]);
});

test("a box selects; the selection is copied, cut, pasted, duplicated and deleted", async ({ canvas }) => {
  await canvas.open(SWIRLED);
  await canvas.page.keyboard.down("Shift");
  await canvas.drag(await canvas.point(canvas.root, 0.6, 0.15), canvas.node("swirl"));
  await canvas.page.keyboard.up("Shift");
  await expect(canvas.root.locator("[data-node][aria-current=true]")).toHaveCount(2);
  await canvas.press("ControlOrMeta+x");
  await canvas.expectNodes(count("swirl")).toBe(0);

  await canvas.open({});
  await canvas.click(await canvas.point(canvas.root, 0.1, 0.6));
  await canvas.press("ControlOrMeta+v");
  const swirl = await canvas.added("swirl");
  expect((await canvas.added("quadrants")).wires?.point).toEqual(from(swirl.id, "result"));
  await canvas.press("ControlOrMeta+d");
  await canvas.expectNodes(count("swirl")).toBe(2);
  await canvas.press("Delete");
  await canvas.expectNodes(count("swirl")).toBe(1);
});

test("nodes are renamed, bypassed and collapsed, and notes are written", async ({ canvas }) => {
  await canvas.open(SWIRLED);
  await canvas.click(canvas.title("swirl"), { clickCount: 2 });
  await canvas.page.keyboard.type("<b>Whirl</b>\n");
  await canvas.press("m", "h");
  await canvas
    .expectNodes((nodes) => nodes.swirl)
    .toMatchObject({ label: "<b>Whirl</b>", bypassed: true, collapsed: true });
  await expect(canvas.title("swirl")).toContainText("<b>Whirl</b>");

  await canvas.node("poem").getByRole("button", { name: "Collapse Poem" }).click();
  await expect(canvas.node("pattern")).toHaveCount(0);
  await expect(canvas.root.getByRole("img", { name: /^Wire from/ })).toHaveCount(1);

  await canvas.choose(await canvas.bare(), "Add note");
  await canvas.root.getByRole("textbox", { name: "Note" }).pressSequentially("Try more twist");
  await canvas.press("Escape");
  await canvas
    .expectNodes((nodes) => Object.values(nodes).map(({ values }) => values?.text))
    .toContain("Try more twist");
});

test("a poem is split and fused, and a value becomes a control", async ({ canvas }) => {
  await canvas.open(SWIRLED);
  await canvas.choose(canvas.title("pattern"), "Split here");
  await canvas.expectNodes(count("@poem")).toBe(2);
  await canvas.press("Home");
  await canvas.choose(canvas.title("pattern"), "Fuse");
  await canvas.expectNodes(count("@poem")).toBe(1);
  await canvas.choose(canvas.node("swirl").getByRole("spinbutton", { name: "Twist" }), "Promote to control");
  const { id } = await canvas.added("@control");
  expect(canvas.document().nodes.swirl?.wires?.twist).toEqual(from(id, "value"));
});

test("a group is made, entered, left by its breadcrumb, saved to the library and undone", async ({
  canvas,
}) => {
  await canvas.open(SWIRLED);
  await canvas.choose(canvas.title("swirl"), /^Group/);
  await canvas.pick("Whirlpool", "Group as “Whirlpool”");
  const group = canvas.root.getByRole("group", { name: "Whirlpool" });
  await canvas.click(group.locator(".node-title"), { clickCount: 2 });
  const breadcrumb = canvas.root.getByRole("navigation", { name: "Open groups" });
  await expect(breadcrumb).toContainText("Whirlpool");
  await expect(canvas.root.getByRole("group", { name: "Group outputs" })).toBeVisible();
  await breadcrumb.getByRole("button", { name: "Graph" }).click();

  await canvas.choose(group.locator(".node-title"), "Save group to my library");

  await expect
    .poll(() => existsSync(join(canvas.app.folder, "config/quibble/scribbles", "my-whirlpool.qgroup")))
    .toBe(true);
  await expect(await canvas.paletteEntry("Whirlpool")).toBeVisible();
  await canvas.choose(group.locator(".node-title"), "Ungroup");
  await canvas.added("swirl");
});

test("a group is removed from the palette once nothing uses it", async ({ canvas }) => {
  await canvas.open(SWIRLED);
  await canvas.choose(canvas.title("swirl"), /^Group/);
  await canvas.pick("Eddy", "Group as “Eddy”");
  const entry = await canvas.paletteEntry("Eddy");
  const remove = canvas.page.getByRole("button", { name: "Remove Eddy from this graph" });
  await remove.click();
  await expect(canvas.page.getByText("This group is still in use.")).toBeVisible();
  await canvas.choose(canvas.root.getByRole("group", { name: "Eddy" }).locator(".node-title"), "Ungroup");
  await canvas.paletteEntry("Eddy");
  await remove.click();
  await expect(entry).toBeHidden();
  await expect.poll(() => canvas.document().groups).toBeUndefined();
});

test("a changed library group goes back to the library's, from inside or from its node", async ({
  canvas,
}) => {
  await canvas.open({
    ...SWIRLED,
    blur: { type: "blur", x: 800, y: 60, wires: { picture: from("pattern", "color") } },
    viewer: { type: "@viewer", x: 1050, y: 60, wires: { picture: from("blur", "picture") } },
  });
  const restore = canvas.page.getByRole("button", { name: "Use the library's", exact: true });
  const name = canvas.page.getByRole("textbox", { name: "Group name" });
  await canvas.click(canvas.title("blur"), { clickCount: 2 });
  await expect(name).toHaveValue("Blur");
  await expect(restore).toBeHidden();
  await name.fill("Smudge");
  await canvas.press("Enter");
  await restore.click();
  await expect(name).toHaveValue("Blur");
  await canvas.press("ControlOrMeta+Z");
  await canvas.root.getByRole("button", { name: "Graph", exact: true }).click();
  await expect(canvas.title("blur")).toHaveText("Smudge");
  await restore.click();
  await expect(canvas.title("blur")).toHaveText("Blur");
});

test("a wire to a socket that is gone is removed from the inspector", async ({ canvas }) => {
  await canvas.open({
    ...SWIRLED,
    pattern: { ...SWIRLED.pattern!, wires: { gone: from("swirl", "result") } },
  });
  await canvas.click(canvas.title("pattern"));
  await canvas.page.getByRole("button", { name: "Remove broken wires" }).click();
  await canvas.expectNodes(({ pattern }) => pattern!.wires).toBeUndefined();
  await expect(canvas.node("pattern")).not.toHaveAttribute("data-problem");
});

test("effects show their order, which their badge changes", async ({ canvas }) => {
  await canvas.open({
    poem: { type: "@poem", x: 0, y: 0 },
    first: { type: "plot", parent: "poem", x: 130, y: 60, order: 0 },
    second: { type: "plot", parent: "poem", x: 400, y: 60, order: 1 },
  });
  await canvas.node("second").getByRole("button", { name: "Runs 2 of 2" }).click();
  await canvas.page.getByRole("menuitem", { name: "Run earlier" }).click();
  await expect(canvas.node("first").getByRole("button", { name: "Runs 2 of 2" })).toBeVisible();
});

test("an unknown node is a placeholder that says so and keeps its wires", async ({ canvas }) => {
  await canvas.open({ ...SWIRLED, swirl: { ...SWIRLED.swirl!, type: "lost_verse", values: { twist: 2 } } });
  await expect(canvas.node("swirl")).toContainText("Missing");
  await expect(canvas.node("swirl")).toHaveAttribute("data-problem", "error");
  await expect(canvas.root.getByRole("img", { name: /^Wire from lost_verse/ })).toHaveCount(1);
});

test("help appears on hover, tidying parts nodes, and both themes pass an accessibility audit", async ({
  canvas,
}) => {
  await canvas.open({ ...SWIRLED, pattern: { ...SWIRLED.pattern!, x: 180, y: 140 } });
  await canvas.root.getByRole("button", { name: "Tidy layout" }).click();
  await canvas.expectNodes(({ swirl, pattern }) => pattern!.x - swirl!.x).toBeGreaterThan(176);
  await canvas.moveTo(canvas.title("swirl"));
  await expect(canvas.page.locator(".help-card")).toContainText("A verse is one step");
  await canvas.moveTo(canvas.input("swirl", "twist"));
  await expect(canvas.page.locator(".help-card")).toContainText("takes a number");
  await canvas.moveTo(await canvas.bare());
  for (const theme of ["light", "dark"]) {
    await canvas.app.clickMenu(`view.theme-${theme}`);
    await expect(canvas.page.locator("html")).toHaveAttribute("data-theme", theme);
    const audit = new AxeBuilder({ page: canvas.page })
      .setLegacyMode()
      .include(".canvas")
      .include(".palette");
    expect((await audit.analyze()).violations).toEqual([]);
  }
});

test("far out the graph is one picture, in which nodes can still be dragged", async ({ canvas }) => {
  await canvas.open(SWIRLED);
  const anchor = await canvas.point(canvas.node("viewer"));
  await canvas.moveTo(anchor);
  await canvas.page.mouse.wheel(0, 1600);
  await expect(canvas.root.locator("canvas.overview")).toBeVisible();
  await canvas.drag(anchor, { ...anchor, y: anchor.y + 50 });
  await canvas.expectNodes((nodes) => nodes.viewer?.y).toBeGreaterThan(260);
  await canvas.press("Home");
  await expect(canvas.node("swirl")).toBeVisible();

  const bare = await canvas.bare();
  await canvas.drag(bare, { ...bare, x: bare.x + 400 });
  const panned = await canvas.point(canvas.node("swirl"));
  await canvas.root.getByRole("img", { name: "Minimap" }).click();
  await expect.poll(async () => (await canvas.point(canvas.node("swirl"))).x).toBeLessThan(panned.x - 200);
});
