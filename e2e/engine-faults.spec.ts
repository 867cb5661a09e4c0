import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { GraphDocument } from "#shared/graph/schema";
import { onlyDrivers } from "../electron/host/engine/driver-files";
import { buildFixture } from "../electron/host/engine/testing/native";
import { expectToRun } from "./support/documents";
import { examplePath, expect, test } from "./support/test";
import { Window } from "./window/driver";
import { from, graph } from "./window/graphs";

const POEM = { type: "@poem", label: "Culprit", x: 0, y: 0 };

/** Some of these faults are safe only on a CPU. */
const onlyPocl = async (folder: string) =>
  (await onlyDrivers(["libpocl.so.2"], folder)) as Record<string, string>;

/** Puts a verse with this body in the user's library, and returns an animation that uses it. */
function animationWith(folder: string, body: string): GraphDocument {
  const library = join(folder, "config", "quibble", "scribbles");
  mkdirSync(library, { recursive: true });
  const verse = `__verse misbehave(int frame, qb_color *color){\n*color = (qb_color){1.0f, 0.0f, 0.0f, 1.0f};\n${body}\n}`;
  writeFileSync(join(library, "misbehave.qbl"), verse);
  return graph({
    time: { type: "@time", x: -260, y: 100 },
    poem: POEM,
    verse: { type: "misbehave", parent: "poem", x: 120, y: 90, wires: { frame: from("time", "frame") } },
    viewer: { type: "@viewer", x: 760, y: 60, wires: { picture: from("verse", "color") } },
  });
}

test("a list of over 1 GiB is previewed, and one past the limit is refused on its poem", async ({
  launch,
}) => {
  const document = graph({
    poem: { ...POEM, values: { domain: 2, count: 3e8 } },
    item: { type: "@formula", parent: "poem", x: 120, y: 90, values: { formula: "7" } },
    once: { type: "@poem", x: 0, y: 400, values: { domain: 5 } },
    last: { type: "last_item", parent: "once", x: 120, y: 90, wires: { items: from("item", "result") } },
    out: { type: "@output", label: "Last", x: 760, y: 60, wires: { value: from("last", "value") } },
  });
  const ui = new Window(await launch({ document }));
  await expect(ui.stage.getByRole("definition")).toHaveText("7", { timeout: 120_000 });
  const vast = { ...document.nodes.poem!, values: { domain: 2, count: 2.1e9 } };
  await ui.open({ ...document, nodes: { ...document.nodes, poem: vast } }, "failed");
  await expect(ui.stage).toContainText("Culprit would need 2,100,000,000 items");
});

test("a device that was saved in the settings and is gone gives way to the first", async ({ launch }) => {
  const app = await launch({ files: [examplePath("gradient")], settings: { deviceId: "Old/Card" } });
  await expect(app.page.getByTestId("picture")).toBeVisible();
  await expectToRun(app);
});

test("when the chosen device vanishes, the window moves to another and shows which", async ({
  launch,
  folder,
}) => {
  const gone = join(folder, "gone");
  const env = {
    ...(await onlyPocl(folder)),
    POCL_DEVICES: "pthread pthread",
    OPENCL_LAYERS: buildFixture("odd-device", folder),
    ODD_GONE_FILE: gone,
  };
  const ui = new Window(await launch({ document: animationWith(folder, ""), env }));
  const choices = ui.page.getByRole("menuitemradio");
  await ui.button(/^Device/).click();
  await choices.last().click();
  writeFileSync(gone, "-2");
  await ui.button(/^Device/).click();
  await expect(choices).toHaveCount(1);
  await expect(choices).toBeChecked();
  await ui.page.keyboard.press("Escape");
  await expect(ui.stage).toHaveAttribute("data-outcome", "done");
});

test("a compiler that crashes is blamed on the poem, and playback starts no crash loop", async ({
  launch,
  folder,
}) => {
  const document = animationWith(folder, "#pragma clang __debug crash");
  const ui = new Window(await launch({ document, env: await onlyPocl(folder) }));
  await expect(ui.stage).toContainText('compiler crashed on "Culprit"');
  await expect(ui.node("poem")).toHaveAttribute("data-problem", "error");
  await expect(ui.button("Play time")).toBeVisible();
});

test("an endless flood of printf can be stopped, and is named", async ({ launch, folder }) => {
  const document = animationWith(
    folder,
    'for (volatile int going = 1; going;) printf("again %d\\n", frame);',
  );
  const ui = new Window(await launch({ document, env: await onlyPocl(folder) }));
  await expect(ui.stage.getByRole("progressbar", { name: /Running/ })).toBeVisible();
  await ui.button("Stop", ui.stage).click();
  await expect(ui.node("poem")).toHaveAttribute("data-problem", "warning");
});
