import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { writeFileAtomically } from "./atomic-file";
import { ABANDONED_AFTER_MS, temporaryPathIn } from "./temporary-files";
import { temporaryFolder, withoutRoot } from "./testing/folder";

const WRITER = ["--import", "tsx", join(import.meta.dirname, "testing", "keep-writing.ts")];

function oldFile() {
  const folder = temporaryFolder();
  const path = join(folder, "graph é.qgraph");
  writeFileSync(path, "old");
  return { folder, path };
}

test("a replaced file keeps its mode and the link that leads to it", async () => {
  const { folder, path } = oldFile();
  chmodSync(path, 0o640);
  symlinkSync(path, join(folder, "link"));
  await writeFileAtomically(join(folder, "link"), "new");
  expect(lstatSync(join(folder, "link")).isSymbolicLink()).toBe(true);
  expect(readFileSync(path, "utf8")).toBe("new");
  expect(statSync(path).mode & 0o777).toBe(0o640);
  expect(readdirSync(folder)).toHaveLength(2);
});

test("a link whose target is gone gets its target back", async () => {
  const folder = temporaryFolder();
  symlinkSync("target", join(folder, "link"));
  await writeFileAtomically(join(folder, "link"), "new");
  expect(readFileSync(join(folder, "target"), "utf8")).toBe("new");
});

test("a pipe is written to, not replaced", async () => {
  const pipe = join(temporaryFolder(), "pipe");
  spawnSync("mkfifo", [pipe]);
  const [text] = await Promise.all([readFile(pipe, "utf8"), writeFileAtomically(pipe, "new")]);
  expect(text).toBe("new");
  expect(statSync(pipe).isFIFO()).toBe(true);
});

test.each([
  ["file", 0o777, 0o444],
  ["folder", 0o555, 0o666],
])("a read-only %s is refused", async (_what, folderMode, fileMode) => {
  const { folder, path } = oldFile();
  chmodSync(path, fileMode);
  chmodSync(folder, folderMode);
  await expect(withoutRoot(() => writeFileAtomically(path, "new"))).rejects.toMatchObject({ code: "EACCES" });
  chmodSync(folder, 0o700);
  expect(readFileSync(path, "utf8")).toBe("old");
});

test("a disk that fills part way leaves the old file and nothing else", () => {
  const { folder, path } = oldFile();
  // A limit on file size gives the same short write that a full disk does.
  const { stderr } = spawnSync("sh", [
    "-c",
    'ulimit -f 500; exec "$@"',
    "sh",
    process.execPath,
    ...WRITER,
    path,
  ]);
  expect(String(stderr)).toContain("EFBIG");
  expect(readFileSync(path, "utf8")).toBe("old");
  expect(readdirSync(folder)).toHaveLength(1);
});

test("a process killed while it saves leaves one whole version, and no litter builds up", async () => {
  const { folder, path } = oldFile();
  for (let round = 0; round < 5; round++) {
    const writer = spawn(process.execPath, [...WRITER, path]);
    await once(writer.stdout, "data");
    await setTimeout(round * 3);
    writer.kill("SIGKILL");
    await once(writer, "exit");
    const text = readFileSync(path, "utf8");
    expect([text.length, new Set(text).size]).toEqual([1_000_000, 1]);
    expect(readdirSync(folder).length).toBeLessThanOrEqual(2);
  }
});

test("temporary files of a living process or another machine stay, unless they are very old", async () => {
  const { folder, path } = oldFile();
  const living = basename(await temporaryPathIn(temporaryFolder()));
  const [foreign, old] = [".quibble-00000000-99999999-0123456789ab.tmp", ".quibble-0123456789ab.tmp"];
  for (const name of [living, foreign, old, "mine.tmp"]) writeFileSync(join(folder, name), "");
  const longAgo = new Date(Date.now() - 2 * ABANDONED_AFTER_MS);
  for (const name of [old, "mine.tmp"]) utimesSync(join(folder, name), longAgo, longAgo);
  await writeFileAtomically(path, "new");
  expect(readdirSync(folder).sort()).toEqual([living, foreign, "mine.tmp", basename(path)].sort());
});
