import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { buildFixture } from "../host/engine/testing/native";
import { sketch } from "../host/pipeline/testing/graphs";
import { temporaryFolder } from "../host/testing/temporary-folder";
import { suiteCommandLine } from "./testing/command-line";

const quibble = suiteCommandLine();
const PATIENTLY = { timeout: 90_000, interval: 100 };

/** A folder with an animation whose poem, Culprit, does this from its fourth frame on. */
function folderWith(statement: string) {
  const folder = temporaryFolder();
  const verse = `__verse misbehave(int frame, qb_color *color){
    *color = (qb_color){1.0f, 0.0f, 0.0f, 1.0f};
    if (frame >= 3){
      ${statement}
    }
  }`;
  const document = sketch(
    {
      time: ["@time"],
      poem: ["@poem", "", {}, { label: "Culprit" }],
      verse: ["misbehave", "poem", { frame: "<time.frame" }],
      viewer: ["@viewer", "", { picture: "<verse.color" }],
    },
    { scribbles: { "misbehave.qbl": verse }, timeline: { frameCount: 10, framesPerSecond: 10 } },
  );
  writeFileSync(join(folder, "a.qgraph"), JSON.stringify(document));
  return folder;
}

const ENDLESS = "for (volatile int going = 1; going;) color->g += 1.0f;";

/** The names of the live processes in a command's session. */
const processesOf = (pid: number) =>
  spawnSync("ps", ["-o", "stat=,comm=", "-s", String(pid)], { encoding: "utf8" })
    .stdout.split("\n")
    .filter((line) => /^[^Z]/.test(line))
    .map((line) => line.split(/\s+/)[1]);

const expectNoProcess = (pid: number) => expect.poll(() => processesOf(pid), PATIENTLY).toEqual([]);

// A terminal signals the whole group, and `kill` or a batch system only the command.
test.each([
  ["SIGINT", "group", 130],
  ["SIGTERM", "group", 143],
  ["SIGTERM", "command", 143],
] as const)(
  "%s to the %s during a video leaves no process, and the old file as it was",
  async (signal, whom, status) => {
    const folder = folderWith(ENDLESS);
    writeFileSync(join(folder, "a.mp4"), "old");
    const running = quibble(folder, "run a.qgraph --device cpu -o a.mp4");
    await expect
      .poll(() => readdirSync(folder).length > 2 && processesOf(running.pid), PATIENTLY)
      .toContain("ffmpeg");
    process.kill(whom === "group" ? -running.pid : running.pid, signal);
    expect(await running).toEqual({ status, stdout: "", stderr: "" });
    await expectNoProcess(running.pid);
    expect(readdirSync(folder)).toEqual(["a.mp4", "a.qgraph"]);
    expect(readFileSync(join(folder, "a.mp4"), "utf8")).toBe("old");
  },
);

test("a crash part-way names the poem, keeps the whole frames before it, and leaves no half of an animation", async () => {
  const folder = folderWith("*(volatile __global int *)(size_t)(frame * 4) = 1;");
  for (const output of ["a.gif", "a-####.png"]) {
    const running = quibble(folder, `run a.qgraph --device cpu -o ${output}`);
    expect(await running).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('stopped while running "Culprit"'),
    });
    await expectNoProcess(running.pid);
  }
  const frames = ["a-0000.png", "a-0001.png", "a-0002.png"];
  expect(readdirSync(folder)).toEqual([...frames, "a.qgraph"]);
  for (const name of frames) expect(PNG.sync.read(readFileSync(join(folder, name))).width).toBe(8);
});

test("--timeout during a video names the poem, and leaves no process and no file", async () => {
  const folder = folderWith(ENDLESS);
  // With its programs built, the next run is in the loop long before its time is up.
  expect(await quibble(folder, "run a.qgraph --device cpu")).toMatchObject({ status: 0 });
  const running = quibble(folder, "run a.qgraph --device cpu --timeout 8 -o a.mp4");
  expect(await running).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/timed out.*running "Culprit"/s),
  });
  await expectNoProcess(running.pid);
  expect(readdirSync(folder)).toEqual(["a.qgraph"]);
});

test("a compiler that crashes is blamed on the poem", async () => {
  const result = await quibble(folderWith("#pragma clang __debug crash"), "run a.qgraph --device cpu");
  expect(result).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('compiler crashed on "Culprit"'),
  });
});

test("--timeout ends a compiler that hangs", async () => {
  const folder = folderWith("");
  const env = { OPENCL_LAYERS: buildFixture("odd-device", temporaryFolder()), ODD_BUILD_HANGS: "1" };
  const running = quibble(folder, "run a.qgraph --device cpu --timeout 8 -o a.png", env);
  expect(await running).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/timed out.*building "Culprit"/s),
  });
  await expectNoProcess(running.pid);
  expect(readdirSync(folder)).toEqual(["a.qgraph"]);
});
