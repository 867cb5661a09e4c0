import { readFileSync, writeFileSync } from "node:fs";
import { dropFiles } from "../support/documents";
import { examplePath } from "../support/test";
import { expect, test } from "./driver";
import { graph } from "./graphs";

const TABLE = "Shop sales\n\nDay;Units;Price\nMon;3;1,50\nTue;;2,25\nWed;5;4\n";

test("a dropped table is charted, offers its numeric columns, and counts empty cells on its node", async ({
  ui,
}) => {
  writeFileSync(ui.path("Sales.CSV"), TABLE);
  await ui.open(graph({}), /empty|done/);
  await dropFiles(ui.app, [ui.path("Sales.CSV")]);
  const node = ui.page.getByRole("group", { name: "Table", exact: true });
  const menu = node.getByRole("combobox", { name: "Column" });
  await expect(menu.getByRole("option")).toHaveText(["Units", "Price"]);
  await expect(node).toHaveAttribute("data-problem", "warning");
  await menu.selectOption("Price");
  await expect(node).not.toHaveAttribute("data-problem");
  await expect(ui.stage.getByRole("img", { name: "Line of 3 points" })).toBeVisible();
});

test("table-stats shows another file's figures and charts, and exports them", async ({ ui }) => {
  writeFileSync(ui.path("sales.csv"), TABLE);
  await ui.openFile(examplePath("table-stats"), "table-stats");
  await expect(ui.node("count")).toContainText("365");
  await expect(ui.stage.getByRole("img", { name: "Line of 365 points" }).locator("canvas")).toBeVisible();
  await ui.button(/^table: /, ui.inspector).click();
  await ui.app.answerDialog(ui.path("sales.csv"));
  await expect(ui.stage.getByRole("definition")).toHaveText(["2", "8", "3", "5", "4", "1"]);
  await ui.inspector.getByRole("combobox", { name: "column" }).selectOption("Price");
  await expect(ui.node("sum")).toContainText("7.75");
  await expect(ui.node("row-by-row").getByRole("img", { name: "Line of 3 points" })).toBeVisible();
  await ui.button("Export CSV…", ui.stage).click();
  await ui.app.answerDialog(ui.path("out.csv"));
  await expect(ui.page.getByText("Exported out.csv")).toBeVisible();
  expect(readFileSync(ui.path("out.csv"), "utf8")).toMatch(
    /^count,sum,min,max,mean,deviation\r\n3,7.75,1.5,4,2.58333/,
  );
});

test("the page cannot list the columns of a file that nobody chose", async ({ ui }) => {
  writeFileSync(ui.path("private.csv"), TABLE);
  const outcome = await ui.page.evaluate((path) => window.quibble.tableColumns(path), ui.path("private.csv"));
  expect(outcome.status).toBe("failed");
});
