import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { examplePath, test as withOwnLaunch } from "../support/test";
import { expect, test } from "./driver";
import { spotWithControl } from "./graphs";

async function expectAccessible(page: Page, within = "body") {
  // Electron cannot open the extra page that axe otherwise works in.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().include(within).analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 160)} ${failureSummary}`),
  );
  expect.soft(found).toEqual([]);
}

/** Buttons and fields that leave the window, or lie on each other. */
function misplaced(page: Page, within: string) {
  return page.locator(within).evaluateAll((parts) => {
    const controls = parts.flatMap((part) => [...part.querySelectorAll("button, input, select, h1, h2")]);
    const boxes = controls.map((each) => ({
      name: each.ariaLabel ?? each.textContent,
      box: each.getBoundingClientRect(),
    }));
    return boxes
      .filter(({ box }, index) => {
        const overlaps = ({ box: other }: (typeof boxes)[0]) =>
          Math.min(box.right, other.right) - Math.max(box.left, other.left) > 1 &&
          Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top) > 1;
        return (
          box.left < 0 ||
          box.right > innerWidth ||
          box.bottom > innerHeight ||
          boxes.slice(index + 1).some(overlaps)
        );
      })
      .map(({ name }) => name);
  });
}

for (const theme of ["light", "dark"]) {
  test(`in the ${theme} theme, every view is accessible and fits 1280 × 720`, async ({ ui }) => {
    await ui.app.clickMenu(`view.theme-${theme}`);
    await expect(ui.page.locator("html")).toHaveAttribute("data-theme", theme);
    await ui.open(spotWithControl());
    await ui.inspect("spot");
    await ui.showTab("Scribble");
    await expect(ui.drawer.locator(".code-linked-line").first()).toBeVisible();
    await expectAccessible(ui.page);
    expect(await misplaced(ui.page, ".toolbar, .panel-header, .inspector")).toEqual([]);
    await ui.showTab("Profile");
    await expectAccessible(ui.page, ".drawer");

    for (const command of [
      "file.gallery",
      "file.export-animation",
      "view.variations",
      "view.commands",
      "help.shortcuts",
    ]) {
      await ui.app.clickMenu(command);
      await expect(ui.dialog).toBeInViewport({ ratio: 1 });
      await expectAccessible(ui.page, "[role=dialog]");
      await ui.page.keyboard.press("Escape");
      await expect(ui.dialog).toBeHidden();
    }
    await ui.button("Play").click();
    await expectAccessible(ui.page, ".play-view");
    await ui.button("Edit").click();
  });
}

test("the Tab key reaches every panel, and comes round again", async ({ ui }) => {
  await ui.open(spotWithControl());
  await ui.button("Gallery").focus();
  const panels = [".toolbar", "[data-tour=palette]", "[data-canvas]", ".drawer", ".viewer", ".inspector"];
  const visited: string[] = [];
  for (let presses = 0; presses < 300 && visited.length <= panels.length; presses++) {
    await ui.page.keyboard.press("Tab");
    const panel = await ui.page.evaluate(
      (all) => all.find((each) => document.activeElement?.closest(each)),
      panels,
    );
    if (panel && panel !== visited.at(-1)) visited.push(panel);
  }
  expect(visited).toEqual([...panels, ".toolbar"]);
});

withOwnLaunch(
  "the first run teaches the three words, on a high-density screen with a pixel for each dot",
  async ({ launch }) => {
    const options = {
      files: [examplePath("gradient")],
      settings: { firstRun: true },
      size: { width: 900, height: 560 },
    };
    const first = await launch({ ...options, switches: ["--force-device-scale-factor=2"] });
    const { page } = first;
    const picture = page.getByTestId("picture");
    await expect(picture).toBeVisible();
    await expect(picture).toHaveAttribute(
      "width",
      String(Math.round((await picture.boundingBox())!.width * 2)),
    );
    expect(await misplaced(page, ".toolbar, .viewer")).toEqual([]);

    const tour = page.getByRole("dialog", { name: "Tour" });
    for (const word of ["picture", "verse", "stanza", "poem"]) {
      await expect(tour.getByRole("heading")).toContainText(word);
      await expect(tour).toBeInViewport({ ratio: 1 });
      await page.keyboard.press("Enter");
    }
    await tour.getByRole("button", { name: "Done" }).click();
    await expect(tour).toBeHidden();
    await page.keyboard.press("ControlOrMeta+3");
    await expect(page.getByRole("columnheader", { name: "Device time" })).toBeVisible();
    await first.clickMenu("file.close");
    await first.exited();

    const second = await launch(options);
    await expect(second.page.getByRole("columnheader", { name: "Device time" })).toBeVisible();
    await expect(second.page.getByRole("dialog")).toBeHidden();
  },
);
