import AxeBuilder from "@axe-core/playwright";
import { examplePath, expect, test } from "../support/test";
import { Reader } from "./tutorial";

test("the manual opens from F1 and from a node, is searched and followed, and never leaves the page", async ({
  launch,
}) => {
  const app = await launch({ files: [examplePath("first-picture")] });
  const { page, ui, canvas } = new Reader(app);
  const manual = page.getByRole("complementary", { name: "Manual" });
  const heading = (name: string) => manual.getByRole("heading", { name, exact: true });
  const link = (name: string) => manual.getByRole("link", { name, exact: true }).first();
  const address = page.url();
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await expect(ui.stage).toHaveAttribute("data-outcome", "done");

  await test.step("it is loaded only when asked for", async () => {
    requests.length = 0;
    await canvas.press("F1");
    await expect(link("Concepts")).toBeVisible();
    expect(requests.filter((url) => /\/manual-.*\.js$/.test(url))).toHaveLength(1);
  });

  await test.step("links lead to their headings, and Back to where they were", async () => {
    await link("Concepts").click();
    await expect(manual.getByRole("img").first()).not.toHaveJSProperty("naturalWidth", 0);
    await link("the command line").click();
    await expect(heading("Running a graph")).toBeInViewport();
    await ui.button("Back", manual).click();
    await expect(link("the command line")).toBeInViewport();
  });

  await test.step("a search forgives a slip", async () => {
    await manual.getByRole("searchbox").fill("how do I uninstal");
    await expect(manual.getByRole("link").first()).toContainText("Uninstalling");
    await manual.getByRole("searchbox").fill("(zzz [");
    await expect(manual).toContainText("The manual has nothing on “(zzz [”.");
    await manual.getByRole("searchbox").fill("reserved words");
    await canvas.press("Enter");
    await expect(heading("Reserved words")).toBeInViewport();
  });

  await test.step("enlarged, it keeps its place, and its code is copied", async () => {
    await ui.button("Enlarge the manual").click();
    await expect(link("The language")).toHaveAttribute("aria-current", "page");
    await expect(heading("Reserved words")).toBeInViewport();
    await expect(manual.getByRole("link", { name: "Quibble", exact: true })).toHaveCount(0);
    await ui.button("Copy this code").first().click();
    await expect
      .poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText()))
      .toMatch(/^\/\/ Multiplies/);
  });

  for (const theme of ["light", "dark"]) {
    await test.step(`it is legible in the ${theme} theme`, async () => {
      await app.clickMenu(`view.theme-${theme}`);
      await expect(page.locator("html")).toHaveAttribute("data-theme", theme);
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().include(".manual").analyze();
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`)).toEqual([]);
    });
  }

  await test.step("a node's help leads to its place", async () => {
    await canvas.press("F1");
    await expect(manual).toBeHidden();
    await canvas.root.locator(".node-title").getByText("Palette", { exact: true }).click();
    await ui.button("Read about this node", ui.inspector).click();
    await expect(heading("Palette")).toBeInViewport();
    await ui.button("Close the manual").click();
    await expect(ui.inspector).toBeVisible();
  });

  expect(page.url()).toBe(address);
  expect(requests.filter((url) => !url.startsWith("quibble://app/"))).toEqual([]);
  expect(app.errors).toEqual([]);
});
