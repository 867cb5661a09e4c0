import { expect, test } from "./driver";
import { graph, listAndVolume, spot, spotAtPointer, spotThen } from "./graphs";

test("a slider moves the picture with no build, and the drag is one undo step", async ({ ui }) => {
  await ui.open(spot());
  await ui.expectDisc({ radius: 0.5 });
  await ui.inspect("spot");
  await ui.showTab("Profile");
  const builds = await ui.page.getByTestId("build-count").innerText();
  const slider = ui.inspector.getByRole("spinbutton", { name: "Radius" });
  await ui.drag(slider, 30);
  const radius = Number(await slider.getAttribute("aria-valuenow"));
  expect(radius).toBeGreaterThan(0.65);
  await expect.poll(async () => Math.abs((await ui.disc()).radius - radius)).toBeLessThan(0.06);
  await expect(ui.page.getByTestId("build-count")).toHaveText(builds);

  await ui.page.keyboard.press("ControlOrMeta+Z");
  await ui.expectDisc({ radius: 0.5 });
  await expect(ui.button("Undo")).toBeDisabled();
  await ui.button("Redo Radius").click();
  await expect(slider).toHaveAttribute("aria-valuenow", String(radius));
});

test("moving a node, adding a note and naming the document send no request", async ({ ui }) => {
  await ui.open(spot());
  await ui.expectDisc({ radius: 0.5 });
  const before = await ui.revision();
  await ui.fill("Title", "Quiet");
  await ui.drag(ui.node("viewer").locator(".node-title"), 0, 60);
  await ui.app.clickMenu("node.add-note");
  await expect(ui.page.locator("[data-node]")).toHaveCount(4);
  // Requests are numbered, so the next one shows whether any came between.
  await ui.app.clickMenu("run.again");
  await expect.poll(() => ui.revision()).toBeGreaterThan(before);
  expect(await ui.revision()).toBe(before + 1);
});

test("while paused nothing runs until asked", async ({ ui }) => {
  await ui.open(spot());
  await ui.inspect("spot");
  await ui.button("Live").click();
  await ui.type("Radius", "0,8");
  await expect(ui.stage).toContainText("Paused");
  await ui.expectDisc({ radius: 0.5 });
  await ui.button("Run once").click();
  await ui.expectDisc({ radius: 0.8 });
  await ui.type("Radius", "1/5");
  await ui.button("Paused").click();
  await ui.expectDisc({ radius: 0.2 });
});

test("a device is chosen in the toolbar, and the graph runs again on it", async ({ ui }) => {
  await ui.open(spot());
  await ui.expectDisc({ radius: 0.5 });
  const before = await ui.revision();
  await ui.button(/^Device/).click();
  await ui.page.getByRole("menuitemradio", { checked: false }).click();
  await expect.poll(() => ui.revision()).toBeGreaterThan(before);
  await ui.expectDisc({ radius: 0.5 });
  await ui.button(/^Device/).click();
  await expect(ui.page.getByRole("menuitemradio").last()).toBeChecked();
  await ui.page.getByRole("menuitemradio").first().click();
});

test("a panel that fails to draw loses no work, and the rest go on", async ({ ui }) => {
  await ui.open(spot());
  await ui.inspect("spot");
  await ui.expectDisc({ radius: 0.5 });
  await ui.picture.evaluate((canvas: HTMLCanvasElement) => {
    canvas.getContext("2d")!.putImageData = () => {
      throw new Error("Planted fault");
    };
  });
  await ui.type("Radius", "0.8");
  await expect(ui.page.getByRole("alert")).toContainText("Your graph is safe");
  await ui.button("Try again").click();
  await ui.expectDisc({ radius: 0.8 });
  expect(ui.app.errors.splice(0)).toEqual([expect.stringContaining("Planted fault")]);
});

test("a build error shows on its node, and the last good picture stays", async ({ ui }) => {
  await ui.open(spotThen("test_typo", { bypassed: true }));
  await ui.inspect("after");
  await ui.expectDisc({ radius: 0.5 });
  await ui.page.keyboard.press("m");
  await expect(ui.node("after")).toHaveAttribute("data-problem", "error");
  await expect(ui.stage).toContainText("Showing the last good picture");
  await ui.expectDisc({ radius: 0.5 });

  await ui.page.keyboard.press("Escape");
  await ui.button("Problems", ui.stage).click();
  await ui.drawer.getByText("The driver's log").click();
  await expect(ui.drawer.locator("details pre")).toContainText("sqrt");
  await ui.drawer.getByRole("button", { name: /Typo/ }).click();
  await expect(ui.inspector.getByRole("textbox", { name: "Name" })).toHaveValue("Typo");

  await ui.page.keyboard.press("ControlOrMeta+Z");
  await expect(ui.drawer).toContainText("No problems");
  await expect(ui.stage).not.toContainText("last good picture");
});

test("an endless kernel can be stopped, a crashing one is named, and the next run works", async ({ ui }) => {
  await ui.open(spotThen("test_trouble"));
  await ui.inspect("after");
  await ui.type("Fault", "1");
  await expect(ui.stage.getByRole("progressbar", { name: /Running/ })).toBeVisible();
  await ui.button("Stop", ui.stage).click();
  await expect(ui.stage).toContainText("Stopped");
  await ui.expectDisc({ radius: 0.5 });

  await ui.type("Fault", "2");
  await expect(ui.stage).toContainText(/last good picture.*engine stopped/);
  await ui.type("Fault", "0");
  await ui.inspect("spot");
  await ui.type("Radius", "0.9");
  await ui.expectDisc({ radius: 0.9 });
});

test("a slow picture is drafted first, then drawn in full", async ({ ui }) => {
  await ui.open(spotThen("test_toil"));
  await ui.inspect("spot");
  const fullWidth = String(Math.round((await ui.stage.boundingBox())!.width));
  await expect(ui.picture).toHaveAttribute("width", fullWidth);
  const widths = await ui.picture.evaluateHandle((canvas: HTMLCanvasElement) => {
    const seen: number[] = [];
    new MutationObserver(() => seen.push(canvas.width)).observe(canvas, { attributeFilter: ["width"] });
    return seen;
  });
  await ui.type("Radius", "0.9");
  await ui.expectDisc({ radius: 0.9 });
  // The first picture's own draft may have come after the watch began.
  const lastTwo = async () => (await widths.jsonValue()).slice(-2);
  await expect.poll(lastTwo).toEqual([expect.any(Number), Number(fullWidth)]);
  expect((await lastTwo())[0]).toBeLessThanOrEqual(Number(fullWidth) / 2 + 1);
});

test("the viewer reads out pixels, and zooming in draws the document's full size", async ({ ui }) => {
  await ui.open(spot());
  await ui.pointAt(0.5, 0.5);
  await expect(ui.page.getByTestId("pixel-value")).toHaveText("255, 0, 0, 255");
  await ui.pointAt(0.1, 0.1);
  await expect(ui.page.getByTestId("pixel-value")).toHaveText("0, 0, 0, 0");

  await ui.page.mouse.wheel(0, -600);
  await expect(ui.picture).toHaveAttribute("width", "800");
  const before = (await ui.picture.boundingBox())!;
  await ui.drag(ui.stage, -60, -40);
  expect(await ui.picture.boundingBox()).toMatchObject({
    x: expect.closeTo(before.x - 60, -1),
    y: expect.closeTo(before.y - 40, -1),
  });
  await ui.page.getByTestId("zoom").click();
  await expect(ui.page.getByTestId("zoom")).toHaveText("100%");
  await ui.button("Fit the picture").click();
  await expect(ui.picture).not.toHaveAttribute("width", "800");
});

test("a point is dragged on the picture, and the pointer is an input", async ({ ui }) => {
  await ui.open(spot());
  await ui.inspect("spot");
  const unit = (await ui.picture.boundingBox())!.width / 4;
  await ui.drag(ui.button("Move Centre on the picture"), unit, -0.3 * unit);
  await ui.expectDisc({ x: 1, y: -0.3 });
  await ui.page.keyboard.press("ControlOrMeta+Z");
  await ui.expectDisc({ x: 0, y: 0 });

  await ui.open(spotAtPointer());
  await ui.pointAt(0.25, 0.7);
  await ui.expectDisc({ x: -1, y: 0.4 });
});

test("a probed number is a field with its range and exact values, and there is a way back", async ({
  ui,
}) => {
  await ui.open(spot());
  await ui.select("spot");
  await ui.button("Show Distance in the viewer").click();
  await expect(ui.page.getByRole("heading", { name: "Spot · Distance" })).toBeVisible();
  // The corners are the square root of 5 from the middle.
  await expect(ui.page.getByTestId("range")).toContainText("2.2");
  await ui.pointAt(0.75, 0.5);
  await expect(ui.page.getByTestId("pixel-value")).toHaveText(/^(1\.0|0\.9[89])\d{3,}$/);
  await ui.button("Back to the picture").click();
  await ui.expectDisc({ radius: 0.5 });
});

test("lists, volumes and named outputs are each shown in their own way", async ({ ui }) => {
  await ui.open(listAndVolume());
  await expect(ui.stage).toContainText("Items1,000 items");
  await ui.select("inList");
  await expect(ui.stage.getByRole("row").nth(3)).toHaveText("22.5");
  await expect(ui.page.getByTestId("range")).toHaveText("0.5999.5");

  await ui.select("inVolume");
  await ui.page.getByRole("slider", { name: "Slice" }).press("End");
  await ui.pointAt(0.9, 0.9);
  await expect(ui.page.getByTestId("pixel-value")).toHaveText("39.5");
});

test("a graph with nothing to show says what to do, without the last graph's picture", async ({ ui }) => {
  await ui.open(spot());
  await ui.open(graph({}), /empty|done/);
  await expect(ui.stage).toContainText("No picture yet");
  await expect(ui.picture).toBeHidden();
});

test("the drawer links code and nodes both ways, and shows times and what kernels print", async ({ ui }) => {
  await ui.open(spotThen("test_speak"));
  await ui.showTab("Kernel output");
  await expect(ui.drawer).toContainText("<b>hello</b> 42");
  await ui.showTab("Profile");
  await expect(ui.drawer.getByRole("row").nth(1)).toContainText(/Poem.*\d ms/);

  await ui.showTab("Scribble");
  await ui.inspect("spot");
  const call = ui.drawer.locator(".code-linked-line", { hasText: "@VCALL test_spot" });
  await expect(call).toBeVisible();
  await ui.drawer.locator(".cm-line", { hasText: "@VCALL test_speak" }).click({ position: { x: 80, y: 8 } });
  await expect(ui.inspector.getByRole("textbox", { name: "Name" })).toHaveValue("Speak");
  await expect(call).toBeHidden();
  await ui.showTab("OpenCL");
  await expect(ui.drawer.locator(".code-linked-line", { hasText: "printf" }).first()).toBeVisible();
});
