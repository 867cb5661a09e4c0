import { readGraph } from "../support/documents";
import { expect, test } from "./driver";
import { counter, growingSpot, spot, spotThen, spotWithControl } from "./graphs";

test("a pinned value becomes a named control, which the Play view shows alone", async ({ ui }) => {
  const file = await ui.open(spot());
  await ui.inspect("spot");
  await ui.button("Make Radius a control").click();
  await ui.fill("Name", "Size");
  await ui.inspector.getByRole("textbox", { name: /^Highest/ }).fill("0.9");
  await ui.page.keyboard.press("ControlOrMeta+S");
  await expect
    .poll(() => Object.values(readGraph(file).nodes).find(({ type }) => type === "@control"))
    .toMatchObject({ label: "Size", sockets: [{ min: 0, max: 0.9 }] });

  await ui.button("Play").click();
  await ui.drag(
    ui.page.getByRole("region", { name: "Controls" }).getByRole("spinbutton", { name: "Size" }),
    -40,
  );
  await expect.poll(async () => (await ui.disc()).radius).toBeLessThan(0.5);
  expect((await ui.picture.boundingBox())!.width).toBeGreaterThan(900);
  // The control is still selected on the canvas, out of sight.
  await ui.page.keyboard.press("Delete");
  await ui.button("Edit").click();
  await expect(ui.inspector.getByRole("textbox", { name: "Name" })).toHaveValue("Size");

  await ui.page.keyboard.press("ControlOrMeta+S");
  await expect(ui.page.getByRole("img", { name: "Unsaved changes" })).toBeHidden();
  const { radius } = await ui.disc();
  await ui.open(spot());
  await ui.openFile(file, file.replace(/.*\/|\.qgraph/g, ""));
  await ui.expectDisc({ radius });
});

test("a control's loop button sets the picture moving for any number of frames, and holds it still again", async ({
  ui,
}) => {
  await ui.open(spotWithControl());
  const choose = async (name: RegExp) => {
    await ui.button(/^Animate .* in a loop/, ui.inspector).click();
    await ui.page.getByRole("menuitem", { name }).click();
  };
  await choose(/^Back and forth/);
  await expect(ui.button("Pause time")).toBeVisible();
  await expect.poll(async () => (await ui.disc()).radius, { intervals: [100] }).toBeGreaterThan(0.6);
  await ui.fill("Frames", "20");
  await ui.page.getByRole("slider", { name: "Frame" }).fill("10");
  await expect.poll(async () => (await ui.disc()).radius).toBeGreaterThan(0.6);
  await ui.page.getByRole("slider", { name: "Frame" }).fill("19");
  await ui.expectDisc({ radius: 0.5 });
  await choose(/^Hold still/);
  await expect(ui.button("Play time")).toBeDisabled();
  await ui.expectDisc({ radius: 0.5 });
});

test("the variation that is clicked is the one that is kept, as one undo step", async ({ ui }) => {
  await ui.open(spotWithControl());
  await ui.button("Variations").click();
  await ui.dialog.getByRole("radio", { name: "Wild" }).click();
  await expect(ui.button("Variation 9")).toBeEnabled();
  const discs = await Promise.all((await ui.dialog.locator("canvas").all()).map((tile) => ui.disc(tile)));
  const index = discs.findIndex(({ radius }) => Math.abs(radius - 0.5) > 0.15);
  await ui.button(`Variation ${index + 1}`).click();
  await expect.poll(async () => Math.abs((await ui.disc()).radius - discs[index]!.radius)).toBeLessThan(0.11);
  await ui.button("Undo Variation").click();
  await ui.expectDisc({ radius: 0.5 });
});

test("an animation plays as it opens, and can be paused, scrubbed, stepped and run to its end", async ({
  ui,
}) => {
  await ui.open(growingSpot());
  const frame = ui.page.getByTestId("frame");
  await expect(frame).not.toHaveText("0");
  await ui.button("Pause time").click();
  await ui.page.getByRole("slider", { name: "Frame" }).press("End");
  await ui.expectDisc({ radius: 0.9 });
  await ui.button("Back to the start").click();
  await ui.button("Next frame").click();
  await ui.page.keyboard.press(".");
  await ui.expectDisc({ radius: 0.2 });

  await ui.button("Loop").click();
  await ui.button("Play time").click();
  await expect(frame).toHaveText("9");
  await expect(ui.button("Play time")).toBeVisible();
  await ui.button("Loop").click();
});

test("keyframes are set in the inspector, marked on the time bar and eased", async ({ ui }) => {
  await ui.open({ ...spot({ values: { radius: 0.1 } }), timeline: { frameCount: 9, framesPerSecond: 10 } });
  await ui.inspect("spot");
  await ui.button("Add a keyframe for Radius").click();
  await ui.page.getByRole("slider", { name: "Frame" }).press("End");
  await ui.type("Radius", "0.9");
  await expect(ui.page.getByTestId("keyframe-mark")).toHaveCount(2);
  await ui.button("Previous keyframe of Radius").click();
  await ui.inspector.getByRole("combobox", { name: "Easing of Radius" }).selectOption("Steady");
  await ui.button("Next frame").click({ clickCount: 2 });
  await ui.expectDisc({ radius: 0.3 });
  await ui.inspector.getByRole("combobox", { name: "Easing of Radius" }).selectOption("Hold, then jump");
  await ui.expectDisc({ radius: 0.1 });
  await ui.inspector.getByRole("combobox", { name: "Easing of Radius" }).press("ControlOrMeta+Z");
  await ui.expectDisc({ radius: 0.3 });
});

test("a keyframe is moved by its mark on the time bar, or by typing its frame", async ({ ui }) => {
  const radius = [0, 4].map((frame) => ({ frame, value: 0.1 + frame * 0.2, easing: "linear" as const }));
  await ui.open({ ...spot({ keyframes: { radius } }), timeline: { frameCount: 9, framesPerSecond: 10 } });
  await ui.inspect("spot");
  const [frame, slider] = [ui.page.getByTestId("frame"), ui.page.getByRole("slider", { name: "Frame" })];
  const mark = ui.page.getByTestId("keyframe-mark").last();
  await mark.click();
  await expect(frame).toHaveText("4");
  await ui.drag(mark, (await slider.boundingBox())!.width / 2);
  await expect(frame).toHaveText("8");
  await slider.fill("2");
  await ui.expectDisc({ radius: 0.3 });

  await ui.button("Next keyframe of Radius").click();
  await ui.fill("Keyframe of Radius", "2");
  await expect(frame).toHaveText("2");
  await slider.fill("1");
  await ui.expectDisc({ radius: 0.5 });
  await ui.fill("Keyframe of Radius", "2");
  await expect(ui.page.getByText("There is already a keyframe at frame 2.")).toBeVisible();
  await expect(ui.inspector.getByRole("textbox", { name: "Keyframe of Radius" })).toHaveValue("0");
});

test("a simulation takes exactly one step for each frame, past the timeline's end", async ({ ui }) => {
  await ui.open(counter());
  const frame = ui.page.getByTestId("frame");
  const count = ui.stage.getByRole("definition");
  await expect.poll(async () => Number(await frame.innerText())).toBeGreaterThan(20);
  await ui.button("Pause time").click();
  const paused = Number(await frame.innerText());
  await expect(count).toHaveText(String(paused));
  await ui.button("Next frame").click();
  await expect(count).toHaveText(String(paused + 1));
  await ui.button("Back to the start").click();
  await expect(count).toHaveText("0");
});

test("time goes on while a slider keeps the device busy", async ({ ui }) => {
  const { nodes } = spotThen("test_toil", { values: { rounds: 300 } });
  const document = growingSpot();
  await ui.open({ ...document, nodes: { ...nodes, ...document.nodes, viewer: nodes.viewer! } });
  await ui.inspect("after");
  await ui.inspector.getByRole("spinbutton", { name: "Rounds" }).focus();
  const frames = new Set<string>();
  for (let presses = 0; presses < 400 && frames.size < 4; presses++) {
    await ui.page.keyboard.press(presses % 2 ? "ArrowUp" : "ArrowDown");
    frames.add(await ui.page.getByTestId("frame").innerText());
  }
  expect(frames.size).toBe(4);
});

test("the gallery finds and opens an example", async ({ ui }) => {
  await ui.open(spot());
  await ui.button("Gallery").click();
  await ui.page.keyboard.type("sierpi");
  await ui.dialog
    .getByRole("button", { name: /^Sierpi/ })
    .first()
    .click();
  await expect(ui.page.getByRole("heading", { level: 1 })).toHaveText(/Sierpi/);
  await expect(ui.picture).toBeVisible();
});

test("the command palette runs commands, and no shortcut fires while typing", async ({ ui }) => {
  await ui.open(spot());
  await ui.inspect("spot");
  await ui.inspector.getByRole("textbox", { name: "Name" }).click();
  await ui.page.keyboard.press("End");
  await ui.page.keyboard.type(" mh,Vx");
  for (const key of ["Backspace", "Delete", "Enter"]) await ui.page.keyboard.press(key);
  await expect(ui.node("spot")).toContainText("Spot mh,V");
  await ui.page.keyboard.press("ControlOrMeta+Z");
  await expect(ui.button("Undo")).toBeDisabled();

  await ui.page.keyboard.press("ControlOrMeta+K");
  await ui.page.keyboard.type("errors");
  await ui.page.keyboard.press("Enter");
  await expect(ui.drawer).toContainText("No problems");
});

test("Save works from inside a field, and a held key repeats", async ({ ui }) => {
  const file = await ui.open(growingSpot());
  await ui.inspector.getByRole("textbox", { name: "Title" }).fill("Half typed");
  await ui.page.keyboard.press("ControlOrMeta+S");
  await expect.poll(() => readGraph(file).title).toBe("Half typed");

  await ui.button("Pause time").click();
  await ui.button("Back to the start").click();
  for (let presses = 0; presses < 3; presses++) await ui.page.keyboard.down(".");
  await ui.page.keyboard.up(".");
  await expect(ui.page.getByTestId("frame")).toHaveText("3");
});

test("what is typed in the inspector is kept when another node is clicked", async ({ ui }) => {
  await ui.open(spot());
  await ui.inspector.getByRole("textbox", { name: "Description" }).fill("Half typed");
  await ui.select("spot");
  await ui.inspector.getByRole("textbox", { name: "Name" }).fill("Sun");
  await ui.select("viewer");
  await expect(ui.node("spot")).toContainText("Sun");
  await ui.page.keyboard.press("Escape");
  await expect(ui.inspector.getByRole("textbox", { name: "Description" })).toHaveValue("Half typed");
});

test("a graph's own code is shown, and runs only once the user agrees", async ({ ui }) => {
  const code =
    "/** Mine\n * @out color */\n__verse mine(qb_color *color){ *color = (qb_color){1, 0, 0, 1}; }";
  await ui.open({ ...spot({ type: "mine" }), scribbles: { "mine.qbl": code } }, "unrun");
  await ui.button("Paused").click();
  await expect(ui.dialog).toContainText("__verse mine");
  await expect(ui.picture).toBeHidden();
  await ui.button("Run this code").click();
  await expect(ui.picture).toBeVisible();
  await expect(ui.button("Live")).toBeVisible();
});
