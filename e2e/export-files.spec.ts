import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { readGraph } from "./support/documents";
import { examplePath, expect, test } from "./support/test";

const request = (last: number) => ({
  document: readGraph(examplePath("gradient")),
  size: { width: 64, height: 36 },
  frames: { first: 0, last },
});

test("numbered frames replace earlier ones only after asking", async ({ launch, folder }) => {
  const app = await launch({ files: [examplePath("gradient")] });
  writeFileSync(join(folder, "frame-0001.png"), "precious");
  for (const answer of ["Cancel", "Replace"]) {
    expect(readFileSync(join(folder, "frame-0001.png"), "utf8")).toBe("precious");
    const exporting = app.page.evaluate(
      (request) =>
        window.quibble.exportPictures({ ...request, format: "png", bitDepth: 16, embedGraph: false }),
      request(2),
    );
    await app.answerDialog(join(folder, "frame.png"));
    await app.answerDialog(answer);
    expect((await exporting).status).toBe(answer === "Cancel" ? "cancelled" : "done");
  }
  expect(PNG.sync.read(readFileSync(join(folder, "frame-0001.png")))).toMatchObject({ width: 64, depth: 16 });
});

test("a cancelled animation, a cancelled video and a closed window leave no file", async ({
  launch,
  folder,
}) => {
  const app = await launch({ files: [examplePath("gradient")] });
  const out = join(folder, "out");
  mkdirSync(out);
  const [gif] = await Promise.all([
    app.page.evaluate((request) => {
      window.quibble.on("export-progress", (fraction) => fraction > 0 && window.quibble.cancelExport());
      return window.quibble.exportPictures({ ...request, format: "gif", bitDepth: 8, embedGraph: false });
    }, request(500)),
    app.answerDialog(join(out, "loop.gif")),
  ]);
  expect([gif, readdirSync(out)]).toEqual([{ status: "cancelled" }, []]);

  const beginVideo = () =>
    Promise.all([
      app.page.evaluate(async (request) => {
        await window.quibble.beginVideo({ ...request, format: "webm" });
        return window.quibble.writeVideo(0, new Uint8Array(100));
      }, request(500)),
      app.answerDialog(join(out, "film.webm")),
    ]);
  await beginVideo();
  expect(readdirSync(out)).toHaveLength(1);
  await app.page.evaluate(() => window.quibble.cancelExport());
  expect(readdirSync(out)).toEqual([]);

  await beginVideo();
  await app.clickMenu("file.close");
  await app.answerDialog("Stop and close");
  await app.exited();
  expect(readdirSync(out)).toEqual([]);
});

test("a video's frames come in order, and its bytes land where the page puts them", async ({
  launch,
  folder,
}) => {
  const app = await launch({ files: [examplePath("gradient")] });
  const [frames] = await Promise.all([
    app.page.evaluate(async (request) => {
      const { beginVideo, nextVideoFrame, writeVideo, finishVideo } = window.quibble;
      await beginVideo({ ...request, format: "mp4" });
      const frames = [];
      for (
        let next = await nextVideoFrame();
        next.status === "done" && next.picture;
        next = await nextVideoFrame()
      ) {
        frames.push([next.picture.frame, next.picture.bytes.length]);
      }
      await writeVideo(0, new TextEncoder().encode("....body"));
      await writeVideo(0, new TextEncoder().encode("head"));
      await finishVideo();
      return frames;
    }, request(2)),
    app.answerDialog(join(folder, "film")),
  ]);
  expect(frames).toEqual([0, 1, 2].map((frame) => [frame, 64 * 36 * 4]));
  expect(readFileSync(join(folder, "film.mp4"), "utf8")).toBe("headbody");
});
