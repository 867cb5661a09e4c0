import { copyFileSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { examplePath } from "../host/devices/testing/examples";
import { packageDirectory } from "../host/paths";
import { temporaryFolder } from "../host/testing/temporary-folder";
import { onTerminal, percentagesIn, suiteCommandLine } from "./testing/command-line";

const quibble = suiteCommandLine();

function folderWith(name: string) {
  const folder = temporaryFolder();
  copyFileSync(examplePath(name), join(folder, "loop.qgraph"));
  return folder;
}

const filesIn = (folder: string) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "base64")]));

test.each(["julia-dance", "heat-flow"])(
  "the manual's GNU parallel line gives the frames of one run of %s, and again only those that are missing",
  async (name) => {
    const page = readFileSync(join(packageDirectory, "docs", "devices.md"), "utf8");
    const line = /^parallel .*$/m.exec(page)![0];
    const folder = folderWith(name);
    const farm = () => quibble.start(folder, ["sh", "-c", line], { HOME: folder });
    await quibble(folder, "run loop.qgraph --size 320x180 --frames 0..29 -o whole/####.png");
    const whole = filesIn(join(folder, "whole"));
    expect(new Set(Object.values(whole)).size).toBe(30);

    expect(await farm()).toMatchObject({ status: 0 });
    expect(filesIn(join(folder, "frames"))).toEqual(whole);

    const frame = (number: string) => join(folder, "frames", `${number}.png`);
    const { ino } = statSync(frame("0012"));
    rmSync(frame("0011"));
    truncateSync(frame("0017"), 500);
    expect((await farm()).stdout).toContain("Wrote 2 frames");
    expect(filesIn(join(folder, "frames"))).toEqual(whole);
    expect(statSync(frame("0012")).ino).toBe(ino);
  },
);

test("a long run shows a rising bar on a terminal, and none in a pipe", async () => {
  const folder = folderWith("julia-dance");
  const command = "run loop.qgraph --size 320x180 --frames 0..999";
  const running = quibble.start(folder, onTerminal(`exec quibble ${command}`));
  await vi.waitFor(
    () => expect(new Set(percentagesIn(running.output.stdout)).size).toBeGreaterThan(2),
    150_000,
  );
  process.kill(running.pid, "SIGTERM");
  const shown = percentagesIn((await running).stdout);
  expect(shown).toEqual(shown.toSorted((a, b) => a - b));
  expect((await quibble(folder, `${command} --size 1920x1080 --timeout 2`)).stderr).toMatch(
    /^error: The run timed out.*\n$/,
  );
});

test.each(["--help", ...["run", "compile", "export", "import", "devices"].map((name) => `${name} --help`)])(
  "quibble %s has examples",
  async (words) =>
    expect((await quibble(temporaryFolder(), words)).stdout).toMatch(/\nExamples:\n {2}quibble /),
);
