import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { ALL_FORMATS, BufferSource, Input } from "mediabunny";
import { PNG } from "pngjs";
import { dropFiles } from "../support/documents";
import { expect, test, type Window } from "./driver";
import { from, graph, growingSpot, spot, spotThen } from "./graphs";

async function begin(ui: Window, ...choices: string[]) {
  await ui.button("Export").click();
  for (const name of choices) await ui.dialog.getByRole("radio", { name, exact: true }).click();
}

async function finish(ui: Window, name: string) {
  await ui.button("Export…").click();
  await ui.app.answerDialog(ui.path(name));
  await expect(ui.dialog).toBeHidden();
}

const read = (ui: Window, name: string) => readFileSync(ui.path(name));

test("a PNG is drawn at the size asked for, with or without its graph", async ({ ui }) => {
  await ui.open(spot());
  await begin(ui);
  await ui.fill("Width", "2 000", ui.dialog);
  await finish(ui, "large.png");
  const { width, height, data, depth } = PNG.sync.read(read(ui, "large.png"));
  expect({ width, height, depth }).toEqual({ width: 2000, height: 1000, depth: 8 });
  const pixel = (x: number) => [...data.subarray((500 * width + x) * 4, (500 * width + x + 1) * 4)];
  expect([pixel(1245), pixel(1255)]).toEqual([
    [255, 0, 0, 255],
    [0, 0, 0, 0],
  ]);

  await begin(ui, "16-bit PNG", "360p");
  await ui.dialog.getByRole("checkbox", { name: "Include the graph" }).uncheck();
  await finish(ui, "deep.png");
  expect(PNG.sync.read(read(ui, "deep.png"))).toMatchObject({ width: 640, depth: 16 });
  await ui.app.clickMenu("file.open");
  await ui.app.answerDialog(ui.path("deep.png"));
  await expect(ui.page.getByText("Could not open the file")).toBeVisible();
  await ui.openFile(ui.path("large.png"), "large");
  await ui.expectDisc({ radius: 0.5 });
});

test("a dropped photo becomes a node, and is zoomed and exported at its own size", async ({ ui }) => {
  const photo = new PNG({ width: 900, height: 1500 });
  photo.data.fill(Buffer.from([10, 200, 30, 255]));
  writeFileSync(ui.path("Tall photo.PNG"), PNG.sync.write(photo));
  await ui.open(graph({}), /empty|done/);
  await dropFiles(ui.app, [ui.path("Tall photo.PNG")]);
  await expect(ui.inspector).toContainText("Tall photo.PNG");

  const viewer = { type: "@viewer", x: 300, y: 0, wires: { picture: from("photo", "picture") } };
  await ui.open(graph({ photo: { type: "@photo", x: 0, y: 0, values: { file: "Tall photo.PNG" } }, viewer }));
  await ui.page.getByTestId("zoom").click();
  await expect(ui.picture).toHaveAttribute("width", "900");
  await begin(ui);
  await expect(ui.dialog.getByRole("textbox", { name: "Height" })).toHaveValue("1500");
  await finish(ui, "same.png");
  expect(PNG.sync.read(read(ui, "same.png")).data.equals(photo.data)).toBe(true);
});

test("JPEG, WebP, GIF, numbered frames and code are written as such", async ({ ui }) => {
  await ui.open(growingSpot());
  const cases = [
    [["JPEG"], "a.jpg", /^\xff\xd8\xff/],
    [["WebP"], "a.webp", /^RIFF.{4}WEBP/s],
    [["Animation", "GIF", "360p"], "a.gif", /^GIF89a/],
    [["Code", "Scribble"], "a.qbl", /@VCALL test_spot/],
    [["Code", "Flat"], "flat.qbl", /stanza over_domain[^@]*@VCALL/],
    [["Code", "OpenCL"], "a.cl", /__kernel/],
  ] as const;
  for (const [choices, name, pattern] of cases) {
    await begin(ui, ...choices);
    await finish(ui, name);
    expect(read(ui, name).toString("latin1")).toMatch(pattern);
  }
  await begin(ui, "Code", "C program");
  await finish(ui, "host");
  expect(readdirSync(ui.path("host")).map((name) => name.replace(/^[^.]*/, ""))).toEqual([
    ".c",
    ".cl",
    ".qbl",
    ".run.json",
  ]);
  await begin(ui, "Animation", "Numbered PNGs");
  await ui.fill("First frame", "7", ui.dialog);
  await finish(ui, "frame.png");
  expect(readdirSync(ui.app.folder).filter((name) => name.startsWith("frame"))).toHaveLength(3);
});

for (const [format, name, codec] of [
  ["MP4", "a.mp4", "avc"],
  ["WebM", "a.webm", "vp9"],
] as const) {
  test(`${format} holds every frame, at an even size`, async ({ ui }) => {
    await ui.open(growingSpot());
    await begin(ui, "Animation", format);
    await ui.fill("Width", "322", ui.dialog);
    await finish(ui, name);
    const input = new Input({ formats: ALL_FORMATS, source: new BufferSource(read(ui, name)) });
    const track = (await input.getPrimaryVideoTrack())!;
    expect([track.codec, track.displayWidth, track.displayHeight]).toEqual([codec, 322, 160]);
    expect((await track.computePacketStats()).packetCount).toBe(10);
  });
}

test("a long export shows progress and can be cancelled, and a failed one says why", async ({ ui }) => {
  await ui.open(growingSpot());
  await begin(ui, "Animation", "WebM");
  await ui.fill("Last frame", "100000", ui.dialog);
  await ui.button("Export…").click();
  await ui.app.answerDialog(ui.path("long.webm"));
  await expect
    .poll(async () => Number(await ui.dialog.getByRole("progressbar").getAttribute("value")))
    .toBeGreaterThan(0);
  await ui.button("Cancel").click();
  await expect(ui.button("Export…")).toBeEnabled();
  expect(existsSync(ui.path("long.webm"))).toBe(false);
  await ui.button("Cancel").click();

  await ui.open(spotThen("test_typo"), "failed");
  await begin(ui);
  await ui.button("Export…").click();
  await ui.app.answerDialog(ui.path("broken.png"));
  await expect(ui.dialog.getByRole("alert")).toContainText("Typo");
  await ui.button("Cancel").click();
});
