import type { Nodes, SocketSpec } from "#shared/graph/schema";
import { expect, SWIRLED, test } from "./canvas-driver";

function control(socket: Omit<SocketSpec, "key" | "label">): Nodes {
  return { knob: { type: "@control", x: 300, y: 0, sockets: [{ key: "value", label: "Value", ...socket }] } };
}

const knobValue = (nodes: Nodes) => nodes.knob?.values?.value;

test("a slider's drag is one undo step, Shift makes it fine, Escape cancels and the wheel changes nothing", async ({
  canvas,
}) => {
  await canvas.open(control({ type: "number", min: 0, max: 1, default: 0.5 }));
  const slider = canvas.node("knob").getByRole("spinbutton");
  const start = await canvas.point(slider);
  const right = { ...start, x: start.x + 60 };

  await canvas.drag(start, right);
  await canvas.expectNodes(knobValue).toBe(0.8);
  await canvas.press("ControlOrMeta+z");
  await expect(slider).toHaveAttribute("aria-valuenow", "0.5");

  await canvas.page.keyboard.down("Shift");
  await canvas.drag(start, right);
  await canvas.page.keyboard.up("Shift");
  await expect(slider).toHaveAttribute("aria-valuenow", "0.53");

  await canvas.hold(start, right);
  await expect(slider).toHaveAttribute("aria-valuenow", "0.83");
  await canvas.press("Escape");
  await canvas.page.mouse.up();
  await expect(slider).toHaveAttribute("aria-valuenow", "0.53");

  await canvas.moveTo(start);
  await canvas.page.mouse.wheel(0, 100);
  await canvas.press("ArrowUp");
  await canvas.expectNodes(knobValue).toBe(0.54);
});

test("a typed number may have a comma or be a sum, and no shortcut fires meanwhile", async ({ canvas }) => {
  await canvas.open(SWIRLED);
  await canvas.click(canvas.title("swirl"));
  const type = async (text: string) => {
    await canvas.node("swirl").getByRole("spinbutton", { name: "Twist" }).click();
    await canvas.page.keyboard.type(`${text}\n`);
  };
  const twist = (nodes: Nodes) => nodes.swirl?.values?.twist;
  await type("0,5");
  await canvas.expectNodes(twist).toBe(0.5);
  await type("hm");
  await expect(canvas.node("swirl").getByRole("alert")).toContainText("not a number");
  await canvas.press("Backspace", "Backspace", "Backspace", "Escape");
  await type("1/3");
  await canvas.expectNodes(twist).toBe(1 / 3);
  expect(canvas.document().nodes.swirl).not.toMatchObject({ bypassed: true });
});

test("a drag in the colour picker is one undo step, and hex sets colour and alpha", async ({ canvas }) => {
  await canvas.open(control({ type: "color", default: [1, 0, 0, 1] }));
  await canvas.node("knob").getByRole("button", { name: "Value", exact: true }).click();
  const picker = canvas.page.getByRole("dialog", { name: "Value" });
  const hex = picker.getByRole("textbox", { name: "Hex colour" });
  const area = picker.getByRole("slider", { name: "Color" });
  await area.hover();
  await canvas.drag(await canvas.point(area, 0.8, 0.2), await canvas.point(area, 0.3, 0.6));
  await expect(hex).not.toHaveValue("#ff0000");
  await canvas.press("ControlOrMeta+z");
  await expect(hex).toHaveValue("#ff0000");
  await hex.fill("0F03");
  await canvas.press("Enter");
  await canvas.expectNodes(knobValue).toEqual([0, 1, 0, 0.2]);
  await canvas.press("Escape");
  await expect(picker).toBeHidden();
});

test("ramps and curves gain, move and lose their stops", async ({ canvas }) => {
  const size = (nodes: Nodes) => (knobValue(nodes) as number[] | undefined)?.length;
  const editor = canvas.page.getByRole("dialog", { name: "Value" });
  const openEditor = () => canvas.node("knob").getByRole("button", { name: "Value", exact: true }).click();

  await canvas.open(control({ type: "ramp" }));
  await openEditor();
  await editor.getByRole("button", { name: "Ember" }).click();
  await canvas.expectNodes(size).toBe(25);
  await editor.getByRole("button", { name: "Stop 2" }).click();
  await canvas.press("Delete");
  await canvas.expectNodes(size).toBe(20);
  await canvas.press("Escape");

  await canvas.open(control({ type: "curve" }));
  await openEditor();
  const grid = editor.locator(".field-curve");
  await grid.hover();
  await canvas.drag(await canvas.point(grid), await canvas.point(grid, 0.25, 0.25));
  await canvas.expectNodes(knobValue).toEqual([0, 0, expect.closeTo(0.25, 1), expect.closeTo(0.75, 1), 1, 1]);
  await canvas.press("Escape");
});

test("a formula shows its mistake while it is typed, and its names become sockets", async ({ canvas }) => {
  await canvas.open({
    poem: { type: "@poem", x: 0, y: 0 },
    formula: { type: "@formula", parent: "poem", x: 130, y: 60 },
  });
  const formula = canvas.node("formula");
  await formula.getByRole("textbox").fill("sine(x)");
  await expect(formula.getByRole("alert")).toContainText("not a function");
  await formula.getByRole("textbox").fill("sin(x) * waves");
  await canvas.press("Enter");
  await expect(formula.getByRole("spinbutton", { name: "waves" })).toBeVisible();
  await expect(formula).toContainText("pixel's x");
});
