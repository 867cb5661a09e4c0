// Times each feature in the built app, from the gesture until its result is drawn, at its usual size and at ten
// times that. Kernels are built beforehand. Words on the command line pick rows.
import type { Nodes } from "#shared/graph/schema";
import { stillWriter } from "../electron/host/media/stills";
import {
  generatedGraph,
  generatedPhoto,
  generatedScribble,
  generatedTable,
  photoGraph,
  pixelsOf,
  tableGraph,
} from "./support/generated";
import {
  type Cost,
  check,
  compareSizes,
  isWanted,
  printScaling,
  printScalingTitle,
  printSteepestGrowth,
} from "./support/scaling";
import { checkPngSize, frameCountOf, pathOf, read, written } from "./support/scratch";
import { PATIENCE, TimedApp } from "./support/timed-app";

const NODE_COUNT = 200;
let fileCount = 0;
/** A file that is open already would only come to the front. */
const newFile = (content: unknown, extension = "qgraph"): string =>
  written(`${++fileCount}.${extension}`, content);

/** Fills the export dialog in, and times what follows the choice of a file. */
async function exported(
  timed: TimedApp,
  command: string,
  choice: string,
  fields: Record<string, number>,
  name: string,
): Promise<Cost> {
  const dialog = timed.page.getByRole("dialog");
  await timed.app.clickMenu(command);
  await dialog.getByRole("radio", { name: choice, exact: true }).click();
  for (const [label, value] of Object.entries(fields)) {
    await dialog.getByRole("textbox", { name: label, exact: true }).fill(String(value));
    await timed.page.keyboard.press("Tab");
  }
  await dialog.getByRole("button", { name: "Export…" }).click();
  return timed.cost(async () => {
    await timed.app.answerDialog(pathOf(name));
    await until(timed, `!document.querySelector("[role=dialog]")`);
  });
}

/** Looks more often than a locator does. */
const until = (timed: TimedApp, condition: string): Promise<unknown> =>
  timed.page.evaluate(`new Promise((done, fail) => {
    setTimeout(fail, ${PATIENCE.timeout}, new Error("The page never showed the result."));
    const look = () => (${condition} ? done() : setTimeout(look, 10));
    look();
  })`);
const hasText = (selector: string, text: string): string =>
  `[...document.querySelectorAll("${selector}")].some(({ textContent }) => textContent.includes("${text}"))`;

/** One sitting at a graph. Each step leaves the graph as the next expects it. */
async function edit(timed: TimedApp, nodeCount: number): Promise<Map<string, Cost>> {
  const { page } = timed;
  const costs = new Map<string, Cost>();
  const step = async (work: string, measure: () => Promise<Cost>): Promise<void> => {
    await timed.rest();
    costs.set(work, await measure());
  };
  const press = (keys: string) => (): Promise<void> => page.keyboard.press(keys);
  const focusCanvas = (): Promise<void> => page.getByRole("region", { name: "Canvas" }).focus();
  const document = generatedGraph(nodeCount);
  const sockets = [{ key: "value", label: "Value", type: "number" as const, min: -1, max: 1 }];
  document.nodes.angle = { type: "@control", label: "Angle", x: -300, y: 0, sockets };
  Object.assign(document.nodes["p0-0"] as object, { wires: { angle: { node: "angle", socket: "value" } } });
  const count = Object.keys(document.nodes).length;
  const path = newFile(document);
  const save = async (): Promise<Nodes> => {
    await page.keyboard.press("ControlOrMeta+S");
    await timed.untilEdited(false);
    return JSON.parse(read(`${fileCount}.qgraph`).toString()).nodes;
  };

  await step("open", () => timed.open(path));
  await step("move a slider", () =>
    timed.nudge(page.getByRole("region", { name: "Inspector" }).getByRole("spinbutton").first()),
  );
  await step("save", () =>
    timed.cost(async () => check((await save()).angle?.values, "the value was not saved")),
  );
  await focusCanvas();
  await step("search for a node", () =>
    timed.cost(async () => {
      await page.keyboard.press("Shift+A");
      await until(timed, `document.activeElement.matches("[cmdk-input]")`);
      await page.keyboard.insertText("swirl");
      await until(timed, hasText("[cmdk-item][data-selected=true]", "Swirl"));
    }),
  );
  await step("add it", () => timed.costToResult(press("Enter")));
  await step("undo that", () => timed.costToResult(press("ControlOrMeta+Z")));
  await step("select all", () => timed.cost(press("ControlOrMeta+A")));
  await step("copy all", () =>
    timed.cost(async () => {
      await page.keyboard.press("ControlOrMeta+C");
      await page.evaluate("quibble.readClipboard()");
    }),
  );
  await step("paste all", () => timed.costToResult(press("ControlOrMeta+V")));
  check(Object.keys(await save()).length === 2 * count, "nodes were not pasted");
  await step("undo the paste", () => timed.costToResult(press("ControlOrMeta+Z")));
  check(Object.keys(await save()).length === count, "the paste was not undone");
  await focusCanvas();
  await page.keyboard.press("Escape");
  await step("tidy the layout", () =>
    timed.cost(async () => {
      await page.keyboard.press("Shift+L");
      await timed.untilEdited(true);
    }),
  );
  await step("show the OpenCL", () =>
    timed.cost(async () => {
      await page.getByRole("tab", { name: "OpenCL" }).click();
      await until(timed, `document.querySelectorAll(".cm-line").length > 5`);
    }),
  );
  await page.getByRole("button", { name: "Close the drawer" }).click();
  await step("export the code", () => exported(timed, "file.export-code", "OpenCL", {}, "graph.cl"));
  check(read("graph.cl").toString().split("__kernel").length > nodeCount / 25, "kernels are missing");
  return costs;
}

async function probe(timed: TimedApp, nodeCount: number): Promise<Cost> {
  const document = generatedGraph(nodeCount);
  // The first arrow selects the node in the middle of the view.
  await timed.open(newFile(document));
  await timed.page.getByRole("region", { name: "Canvas" }).focus();
  await timed.page.keyboard.press("ArrowRight");
  await timed.page.keyboard.press("Shift+Escape");
  await timed.rest();
  const cost = await timed.costToResult(() => timed.page.keyboard.press("v"));
  await timed.page.getByRole("button", { name: "Back to the picture" }).waitFor();
  return cost;
}

await TimedApp.use(async (timed) => {
  if (isWanted("edit")) {
    printScalingTitle(`Editing ${NODE_COUNT} nodes`);
    await timed.open(newFile(generatedGraph(100)));
    const [usual, large] = [await edit(timed, NODE_COUNT), await edit(timed, 10 * NODE_COUNT)];
    for (const [work, cost] of usual) printScaling(work, cost, large.get(work) as Cost);
  }
  printScalingTitle("Files and results");
  await compareSizes(`probe one of ${NODE_COUNT} nodes, with its build`, NODE_COUNT, (count) =>
    probe(timed, count),
  );
  await compareSizes("import 500 calls", 500, async (callCount) => {
    await timed.discardEdits();
    const path = newFile(generatedScribble(callCount).text, "qbl");
    return timed.cost(async () => {
      await timed.drop(path);
      await until(timed, hasText("h1", String(fileCount)));
      await timed.page.getByText("This graph brings its own code.").waitFor();
    });
  });
  await compareSizes("chart 100,000 rows of CSV", 100_000, async (rowCount) => {
    await timed.open(newFile(tableGraph(newFile(generatedTable(10).text, "csv"))));
    const { text, unitCount } = generatedTable(rowCount);
    const cost = await timed.open(newFile(tableGraph(newFile(text, "csv"))));
    const shown = await timed.page.getByTestId("stage").getByRole("definition").first().innerText();
    check(Number(shown.replace(/\D/g, "")) === unitCount, `it counts ${shown} values`);
    return cost;
  });
  await compareSizes("show a photo of 4 megapixels", 4, async (megapixels) => {
    const shown = async (size: number): Promise<Cost> => {
      const path = pathOf(`${++fileCount}.jpg`);
      await stillWriter()(path, generatedPhoto(pixelsOf(size)));
      return timed.open(newFile(photoGraph(path)));
    };
    await shown(0.01);
    const cost = await shown(megapixels);
    const blue = await timed.page.evaluate<number>(
      `document.querySelector("[data-testid=picture]").getContext("2d").getImageData(9, 9, 1, 1).data[2]`,
    );
    check(Math.abs(blue - 105) < 8, `its blue is ${blue}`);
    return cost;
  });
  const animation = generatedGraph(10, { versesPerPoem: 9, animated: true });
  await compareSizes("export a PNG of 2 megapixels", 2, async (megapixels) => {
    await timed.open(newFile(animation));
    const { width } = pixelsOf(megapixels);
    const cost = await exported(timed, "file.export-picture", "PNG", { Width: width }, "out.png");
    checkPngSize("out.png", { width, height: Math.round((width * 9) / 16) });
    return cost;
  });
  await compareSizes("export an MP4 of 30 frames at 640 × 360", 30, async (frameCount) => {
    await timed.open(newFile({ ...animation, timeline: { frameCount, framesPerSecond: 30 } }));
    const cost = await exported(timed, "file.export-animation", "MP4", { Width: 640 }, "out.mp4");
    check((await frameCountOf("out.mp4")) === frameCount, "frames are missing");
    return cost;
  });
});
printSteepestGrowth();
