import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import type { GraphNode, Nodes } from "#shared/graph/schema";
import { expect, test, type Window } from "./driver";
import { from, graph, growingSpot } from "./graphs";

/** Analyses build and time many kernels. */
const LONG = { timeout: 150_000 };
test.describe.configure({ timeout: 240_000 });

const poem = (label: string, x = 0, values?: GraphNode["values"]): GraphNode => ({
  type: "@poem",
  label,
  x,
  y: 0,
  values,
});

const formula = (parent: string, x: number, text: string, source?: string): GraphNode => ({
  type: "@formula",
  parent,
  x,
  y: 100,
  values: { formula: text },
  wires: source ? { v: from(source, "result") } : undefined,
});

const shown = (node: string, socket = "result", x = 700): Nodes => ({
  viewer: { type: "@viewer", x, y: 100, wires: { picture: from(node, socket) } },
});

const twoPoems = () =>
  graph({
    first: poem("First"),
    wave: formula("first", 120, "x * y"),
    second: poem("Second", 460),
    half: formula("second", 120, "v / 2 + 0.5", "wave"),
    ...shown("half", "result", 900),
  });

const looping = () =>
  graph({
    poem: poem("Loop"),
    loop: {
      type: "repeat",
      parent: "poem",
      x: 110,
      y: 80,
      values: { times: 2 },
      wires: { "value.next": from("step", "result") },
    },
    step: {
      ...formula("loop", 110, "sin(v + x * s)"),
      y: 130,
      wires: { v: from("loop", "value.current"), s: from("loop", "step") },
    },
    ...shown("loop", "value"),
  });

const badge = (ui: Window, id: string) => ui.node(id).getByRole("button", { name: /on the device/ });

/** Checks what is on show in both themes, and leaves pictures of it among the test's results. */
async function review(ui: Window, name: string, within: string) {
  for (const theme of ["light", "dark"]) {
    await ui.page.evaluate((value) => document.documentElement.setAttribute("data-theme", value), theme);
    await ui.page.screenshot({
      path: test.info().outputPath(`${name}-${theme}.png`),
      animations: "disabled",
    });
    const { violations } = await new AxeBuilder({ page: ui.page }).setLegacyMode().include(within).analyze();
    expect
      .soft(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 160)}`)))
      .toEqual([]);
  }
}

async function showView(ui: Window, name: string) {
  await ui.showTab("Profile");
  await ui.drawer.getByRole("radio", { name }).click();
}

test("poems show their figures, cached ones differently, and what limits them on request", async ({ ui }) => {
  await ui.open(twoPoems());
  await expect(ui.node("first").getByTestId("poem-figures")).toContainText(/% of frame.*items\/s/);
  await ui.inspect("half");
  await ui.fill("Formula", "v / 3");
  await expect(badge(ui, "first")).toHaveAttribute("data-freshness", "cached");
  await expect(badge(ui, "second")).toHaveAttribute("data-freshness", "fresh");

  await badge(ui, "second").click();
  await expect(ui.dialog).toContainText(/% of this device's [\d.]+ .B\/s/, LONG);
  await expect(ui.page.getByTestId("limit")).toContainText(/memory|starting it|work that its nodes do/);
  await ui.button("Time again", ui.dialog).click();
  await expect(ui.dialog).toContainText(/± \d+%, median of \d+ runs/, LONG);
  await review(ui, "card", ".poem-card");
  await ui.page.keyboard.press("Escape");
  await expect(ui.dialog).toBeHidden();
});

test("while time plays, new figures change nothing on the canvas but themselves", async ({ ui }) => {
  await ui.open(growingSpot());
  await expect(badge(ui, "poem")).toBeVisible();
  await expect(ui.button("Pause time")).toBeVisible();
  const changes = await ui.page.evaluate(
    () =>
      new Promise<string[]>((resolve) => {
        const others: string[] = [];
        let figureChanges = 0;
        new MutationObserver((records, observer) => {
          const elements = records.map(({ target }) =>
            target instanceof Element ? target : target.parentElement!,
          );
          others.push(
            ...elements
              .filter((each) => !each.closest(".time-badge, .poem-figures"))
              .map((each) => each.outerHTML),
          );
          if (++figureChanges < 4) return;
          observer.disconnect();
          resolve(others);
        }).observe(document.querySelector(".react-flow__viewport")!, {
          subtree: true,
          childList: true,
          attributes: true,
          characterData: true,
        });
      }),
  );
  await ui.app.clickMenu("time.play");
  expect(changes).toEqual([]);
});

test("a pinned profile shows what an edit changed, and the timeline exports", async ({ ui }) => {
  await ui.open(looping());
  await expect(badge(ui, "poem")).toBeVisible();
  await showView(ui, "Poems");
  await ui.button("Pin").click();
  await expect(ui.drawer.getByRole("row").nth(1)).toContainText("same");
  await ui.inspect("loop");
  await ui.type("Times", "2000");
  await expect(ui.drawer.getByRole("row").nth(1)).toContainText(/× slower$|× slower\d/);
  await expect(ui.node("poem").getByTestId("poem-figures")).toContainText("slower");
  await review(ui, "pinned", ".drawer");

  await showView(ui, "Timeline");
  await expect(ui.drawer.getByRole("row", { name: /Read back/ })).toContainText("The picture");
  await ui.button("Loop", ui.drawer.getByRole("row", { name: /^Run/ })).click();
  await expect(ui.node("poem")).toHaveAttribute("aria-current", "true");
  await review(ui, "timeline", ".drawer");
  await ui.button("Export trace").click();
  await ui.app.answerDialog(ui.path("trace.json"));
  await expect(ui.page.getByText("Trace exported")).toBeVisible();
  expect(JSON.parse(readFileSync(ui.path("trace.json"), "utf8")).traceEvents).toContainEqual(
    expect.objectContaining({ ph: "X", cat: "kernel", args: { node: "poem" } }),
  );
});

test("Explain cost can be cancelled, and tints nodes until the graph changes", async ({ ui }) => {
  const dear = `${"sin(".repeat(24)}v${"+1)".repeat(24)}`;
  await ui.open(
    graph({
      poem: poem("Chain"),
      cheap: formula("poem", 120, "x + y"),
      dear: formula("poem", 340, dear, "cheap"),
      ...shown("dear"),
    }),
  );
  await expect(badge(ui, "poem")).toBeVisible();
  await ui.app.clickMenu("run.explain-cost");
  await ui.button("Cancel", ui.drawer).click();
  await ui.button("Explain Chain").click();
  await expect(ui.drawer.getByRole("status")).toContainText(/An estimate|noise/, LONG);
  await expect(ui.page.getByTestId("cost-tag")).toHaveText([/about \d+% ± \d+/, /about \d+% ± \d+/]);
  await review(ui, "cost", ".drawer");
  await ui.inspect("cheap");
  await ui.fill("Formula", "x - y");
  await expect(ui.page.getByTestId("cost-tag")).toHaveCount(0);
  await expect(ui.drawer).toContainText("The graph has changed since.");
});

test("Tune lists what it tried, and its Fuse suggestion makes one poem of two", async ({ ui }) => {
  await ui.open(twoPoems());
  await ui.select("second");
  await ui.app.clickMenu("run.tune");
  await expect(ui.drawer.getByRole("status")).toContainText(/Second (now takes|is best as it is)/, LONG);
  await expect(ui.drawer.getByRole("row", { name: /standard/ })).toContainText("128 lanes");
  await review(ui, "tune", ".drawer");
  await ui.button("Fuse", ui.drawer).click();
  await expect(ui.page.getByRole("button", { name: /on the device/ })).toHaveCount(1);
});

test("one click compares every device", async ({ ui }) => {
  await ui.open(twoPoems());
  await ui.app.clickMenu("run.devices");
  await ui.button("Compare devices").click();
  await expect(ui.dialog).toContainText("Exactly the same result as", LONG);
  await expect(ui.dialog.getByRole("img", { name: "Its picture" })).toHaveCount(2);
  await ui.dialog.getByText("Limits and extensions").last().click();
  await expect(ui.dialog.getByText(/cl_khr_/).last()).toBeVisible();
  await review(ui, "devices", ".dialog");
  await ui.button("Close", ui.dialog).click();
});

test("a black picture offers to find its cause, and the mark goes once that is mended", async ({ ui }) => {
  await ui.open(
    graph({
      poem: poem("Poem"),
      root: formula("poem", 120, "sqrt(x - 5)"),
      half: formula("poem", 340, "v / 2", "root"),
      ...shown("half"),
    }),
  );
  await ui.button("Why is it black?").click();
  await expect(ui.stage).toContainText("is the first to give “not a number” (NaN), every time", LONG);
  await expect(ui.node("root").getByTestId("finding-tag")).toHaveText("First NaN");
  await expect(ui.node("root")).toHaveAttribute("aria-current", "true");
  await review(ui, "black", ".viewer");
  await ui.page.keyboard.press("Shift+Escape");
  await ui.fill("Formula", "sqrt(x + 2)");
  await expect(ui.page.getByTestId("finding-tag")).toHaveCount(0);
  await expect(ui.button("Why is it black?")).toBeHidden();
});

test("a socket inside a stanza has a range and a histogram of every step", async ({ ui }) => {
  await ui.open(looping());
  await ui
    .node("step")
    .getByRole("button", { name: /Result/ })
    .click();
  await ui.button("Range and histogram").click();
  const card = ui.page.getByRole("region", { name: "Range and histogram" });
  await expect(card).toContainText(/[\d,]+ values, over every item and step.*-1\s*1/, LONG);
  await review(ui, "probe", ".viewer");
  await ui.button("Close the histogram").click();
});

test("code that has not been trusted is not analysed", async ({ ui }) => {
  const scribbles = { "mine.qbl": "__verse mine(float *value){ *value = 0.25f; }" };
  await ui.open(
    {
      ...graph({
        poem: poem("Poem"),
        own: { type: "mine", parent: "poem", x: 120, y: 90 },
        ...shown("own", "value"),
      }),
      scribbles,
    },
    "unrun",
  );
  await ui.app.clickMenu("run.diagnose");
  await expect(ui.stage.getByRole("alert")).toContainText("brings code of its own");
});
