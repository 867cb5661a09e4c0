import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { newDocument } from "#shared/graph/file/new-document";
import type { GraphDocument, Nodes } from "#shared/graph/schema";
import { CanvasDriver, from, SWIRLED } from "./canvas-driver";
import type { App } from "./support/app";
import { expectToRun, readGraph } from "./support/documents";
import { expect, test } from "./support/test";

const flat = (red: string, name = "level") =>
  `__verse flat(qb_color *color | float ${name} = 0.0f;){ *color = (qb_color){${red}, 0.0f, 0.0f, 1.0f}; }\n`;

const FLAT: GraphDocument = {
  ...newDocument(),
  nodes: {
    poem: { type: "@poem", x: 0, y: 0 },
    flat: { type: "flat", parent: "poem", x: 140, y: 60, values: { level: 1 } },
    viewer: { type: "@viewer", x: 600, y: 0, wires: { picture: from("flat", "color") } },
  },
};

const editor = ({ page }: App) => page.getByRole("textbox", { name: /^Code of/ });
const status = ({ page }: App) => page.locator(".editor-status");
const notice = ({ page }: App) => page.getByText("This graph brings its own code.");

async function replaceText(app: App, text: string) {
  await editor(app).focus();
  await app.page.keyboard.press("ControlOrMeta+A");
  await app.page.keyboard.insertText(text);
}

function expectRed({ page }: App) {
  const middle = (canvas: HTMLCanvasElement) =>
    canvas.getContext("2d")!.getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data[0];
  return expect.poll(() => page.getByTestId("picture").evaluate(middle));
}

test("a new verse runs as it is typed, with completion, underlines and sockets that follow", async ({
  launch,
  folder,
}) => {
  const app = await launch({ document: newDocument() });
  const canvas = new CanvasDriver(app);
  await app.clickMenu("node.new-verse");
  await expect(editor(app)).toBeFocused();
  const { id } = await canvas.added("my_verse");
  await expect(canvas.input(id, "rings")).toBeVisible();

  await replaceText(app, flat("levle"));
  await expect(app.page.locator(".cm-lintRange-error")).toHaveText("levle");
  await expect(status(app)).toContainText('Did you mean "level"?');
  await replaceText(app, "__verse flat(qb_color *color | float level = 1.0f;){\n*color = (qb_color){lev");
  await app.page.keyboard.type("e");
  await expect(app.page.getByRole("listbox").getByRole("option", { selected: true })).toContainText("level");

  await replaceText(app, flat("qb_sine(1.0f)"));
  await expect(status(app)).toContainText("qb_sine");
  await replaceText(app, flat('1.0f + 0 * printf("item %d\\n", _item)'));
  await expect(canvas.input(id, "level")).toBeVisible();
  await expectRed(app).toBe(255);
  await app.page.getByRole("tab", { name: "Kernel output" }).click();
  await expect(app.page.locator(".printed")).toContainText(/item \d/);
  expect((await app.page.locator(".printed").textContent())!.length).toBeLessThan(100_000);

  // Saving takes what is half typed, and the file needs no consent at the next launch.
  await app.page.getByRole("tab", { name: "Editor" }).click();
  await replaceText(app, "__verse flat(qb_col");
  await app.page.keyboard.press("ControlOrMeta+S");
  const saved = join(folder, "graph.qgraph");
  await expect.poll(() => readGraph(saved).scribbles).toEqual({ "my_verse.qbl": "__verse flat(qb_col" });
  expect(app.errors).toEqual([]);
  await app.kill();
  const again = await launch({ files: [saved] });
  await expect(new CanvasDriver(again).node(id)).toBeVisible();
  await expect(notice(again)).toBeHidden();
});

test("a copy of a library node keeps its wires, and a stanza and a group can be made too", async ({
  launch,
}) => {
  const app = await launch({
    document: { ...newDocument(), nodes: { ...SWIRLED, blur: { type: "blur", x: 760, y: 200 } } },
  });
  const canvas = new CanvasDriver(app);
  await canvas.choose(canvas.title("swirl"), "Edit a copy");
  await expect(editor(app)).toContainText("__verse swirl_copy(");
  await canvas.added("swirl_copy");
  const wiresOf = (nodes: Nodes) => Object.keys(SWIRLED).map((id) => nodes[id]?.wires);
  await canvas.expectNodes(wiresOf).toEqual(wiresOf(SWIRLED));
  await expectToRun(app);

  await app.clickMenu("node.new-stanza");
  await expect(editor(app)).toContainText("__split_stanza");
  await app.page.keyboard.press("End");
  await app.page.keyboard.type("\nif (times){\nint inside = 1;");
  await expect(app.page.locator(".cm-activeLine")).toHaveText(/^ {8}int inside = 1;$/);
  await expect(app.page.getByTestId("stage")).toHaveAttribute("data-outcome", "done");
  await app.clickMenu("view.fit");
  await canvas.choose(canvas.title("blur"), "Edit a copy");
  await expect.poll(() => canvas.document().groups?.blur_copy?.label).toBe("Blur copy");
  await expect(notice(app)).toBeHidden();
  expect(app.errors).toEqual([]);
});

test("code from elsewhere waits for consent, even once edited, copied or pasted", async ({ launch }) => {
  const app = await launch({ document: { ...FLAT, scribbles: { "theirs.qbl": flat("level") } } });
  const canvas = new CanvasDriver(app);
  const expectRefused = async () => {
    const request = { document: canvas.document(), frames: { first: 0, last: 0 } };
    const answers = await app.page.evaluate(async (request) => {
      const { renderPicture, exportPictures, beginVideo, saveScribble } = window.quibble;
      return [
        await renderPicture(request),
        await exportPictures({ ...request, format: "png", bitDepth: 8, embedGraph: true }),
        await beginVideo({ ...request, format: "webm" }),
        await saveScribble("theirs.qbl", Object.values(request.document.scribbles!).at(-1)!),
      ];
    }, request);
    expect(answers).toEqual(
      Array(4).fill(expect.objectContaining({ message: expect.stringContaining("code of its own") })),
    );
  };
  await expect(notice(app)).toBeVisible();
  await canvas.choose(canvas.title("flat"), "Edit code");
  await replaceText(app, flat("amount", "amount"));
  await canvas.expectNodes(({ flat }) => flat?.values).toEqual({ amount: 1 });
  await expectRefused();
  await app.clickMenu("node.edit-copy");
  await canvas.added("flat_copy");
  await expectRefused();

  await app.page.getByRole("button", { name: "Review the code…" }).click();
  await expect(app.page.getByRole("dialog")).toContainText("flat_copy(qb_color *color | float amount");
  await app.page.getByRole("button", { name: "Run this code" }).click();
  await expectRed(app).toBe(255);

  const pasted = { ...FLAT, scribbles: { "more.qbl": flat("0.5f * level") } };
  await app.page.evaluate((text) => window.quibble.writeClipboard(text), JSON.stringify(pasted));
  await canvas.click(canvas.title("viewer"));
  await app.clickMenu("edit.paste");
  await expect(notice(app)).toBeVisible();
});

test("a node of the user's library follows its file, and travels with a saved graph", async ({
  launch,
  folder,
}) => {
  const app = await launch({ document: FLAT });
  const canvas = new CanvasDriver(app);
  const file = join(folder, "config", "quibble", "scribbles", "mine.qbl");
  await expect(canvas.node("flat")).toBeVisible();
  writeFileSync(file, flat("level"));
  await expectRed(app).toBe(255);

  await canvas.choose(canvas.title("flat"), "Edit code");
  await replaceText(app, flat("0.0f * level"));
  await expectRed(app).toBe(0);
  await app.page.getByRole("button", { name: "Save to my library" }).click();
  await app.answerDialog("Replace");
  await expect.poll(() => readFileSync(file, "utf8")).toBe(flat("0.0f * level"));
  await expect.poll(() => canvas.document().scribbles).toBeUndefined();

  await app.clickMenu("file.save");
  const saved = join(folder, "graph.qgraph");
  await expect.poll(() => readGraph(saved).scribbles).toEqual({ "library-mine.qbl": flat("0.0f * level") });
  await app.kill();
  const other = join(folder, "other");
  const elsewhere = await launch({ files: [saved], env: { XDG_CONFIG_HOME: other, XDG_STATE_HOME: other } });
  await expect(notice(elsewhere)).toBeVisible();
  await expect(new CanvasDriver(elsewhere).input("flat", "level")).toBeAttached();
  expect(existsSync(join(other, "quibble", "scribbles", "mine.qbl"))).toBe(false);
});
