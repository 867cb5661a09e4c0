import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, watch, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { newDocument } from "#shared/graph/file/new-document";
import { printDocument } from "#shared/graph/file/print-document";
import type { GraphDocument } from "#shared/graph/schema";
import { readLibrary } from "#shared/library/library";
import { OpenDocument, SNAPSHOT_INTERVAL_MS } from "./open-document";
import { MAX_EARLIER_COPIES, Recovery } from "./recovery";
import { emptySource, sourceFromCopy, sourceFromFile } from "./sources";
import { temporaryFolder, withoutRoot } from "./testing/folder";

const library = readLibrary([]);
const titled = (title: string): GraphDocument => ({ ...newDocument(), title });

function homeIn(state: string) {
  return {
    recovery: new Recovery(state, () => {}),
    library: () => library,
    onStatus: vi.fn(),
    onProblem: vi.fn(),
    onSave: vi.fn(),
  };
}

async function opened() {
  const [folder, state] = [temporaryFolder(), temporaryFolder()];
  const path = join(folder, "rings.qgraph");
  writeFileSync(path, printDocument(titled("saved")));
  const home = homeIn(state);
  const open = new OpenDocument(await sourceFromFile(path, library), home);
  onTestFinished(() => open.close());
  return { folder, state, path, home, open };
}

/** What the next launch would find. */
function restored(state: string) {
  const home = homeIn(state);
  return home.recovery.leftOpen().map((id) => {
    const open = new OpenDocument(sourceFromCopy(home.recovery.slot(id).value), home, id);
    onTestFinished(() => open.close());
    return open;
  });
}

test("undoing back to what was saved is no edit, and leaves no recovery copy", async () => {
  const { open, home } = await opened();
  open.update(titled("edited"));
  await open.flush();
  expect([open.status.edited, home.recovery.leftOpen().length]).toEqual([true, 1]);
  open.update(titled("saved"));
  await open.flush();
  expect([open.status.edited, home.recovery.leftOpen().length]).toEqual([false, 0]);
});

test("each document comes back from its own copy, and nothing is written beside its file", async () => {
  const { open, home, state, folder, path } = await opened();
  const others = [new OpenDocument(emptySource(), home), new OpenDocument(emptySource(), home)];
  for (const [index, each] of [open, ...others].entries()) {
    for (let edit = 0; edit <= 20; edit++) each.update(titled(`${index}.${edit}`));
    await each.flush();
  }
  const found = restored(state).map(({ document, status }) => [document.title, status.path, status.edited]);
  expect(found.sort()).toEqual([
    ["0.20", path, true],
    ["1.20", undefined, true],
    ["2.20", undefined, true],
  ]);
  expect(readdirSync(folder)).toEqual(["rings.qgraph"]);
  expect(readFileSync(path, "utf8")).toBe(printDocument(titled("saved")));
});

test("recovered work knows that its file changed in the meantime", async () => {
  const { open, state, path } = await opened();
  open.update(titled("edited"));
  await open.flush();
  writeFileSync(path, printDocument(titled("theirs")));
  const [again] = restored(state);
  await again!.flush();
  expect(again!.status.changedOnDisk).toBe(true);
});

test("an edit made during a save stays unsaved", async () => {
  const { open, path, state } = await opened();
  open.update(titled("first"));
  const saving = open.save(path);
  await Promise.resolve();
  open.update(titled("second"));
  await saving;
  expect(readFileSync(path, "utf8")).toBe(printDocument(titled("first")));
  expect(restored(state)[0]?.document.title).toBe("second");
});

test("a crash just after a save does not make that save seem another program's", async () => {
  const { open, path, state, home } = await opened();
  const [id] = await vi.waitFor(() => {
    open.update(titled("edited"));
    expect(home.recovery.leftOpen()).toHaveLength(1);
    return home.recovery.leftOpen();
  }, 30_000);
  const copy = home.recovery.slot(id!).path;
  // The copy as it stands while the file is being written, which a crash would leave.
  let left = "";
  const watcher = watch(dirname(path), () => {
    left ||= readFileSync(copy, "utf8");
  });
  await open.save(path);
  watcher.close();
  writeFileSync(copy, left);
  const [again] = restored(state);
  await again!.flush();
  expect([again!.document.title, again!.status.changedOnDisk]).toEqual(["edited", false]);
});

test("a graph that edits took past a limit does not replace its file", async () => {
  const { open, path } = await opened();
  open.update({
    ...newDocument(),
    nodes: { a: { type: "@note", x: 0, y: 0, values: { list: Array(20_001).fill(0) } } },
  });
  await expect(open.save(path)).rejects.toThrow("20,000 entries");
  expect(readFileSync(path, "utf8")).toBe(printDocument(titled("saved")));
});

test("text in another encoding is refused at its place, and a file cut inside a letter as cut short", async () => {
  const path = join(temporaryFolder(), "a.qgraph");
  const text = printDocument(titled("Grüße"));
  const refusalOf = (bytes: Buffer) => {
    writeFileSync(path, bytes);
    return sourceFromFile(path, library).catch(({ diagnostics }) => [
      diagnostics[0].message,
      diagnostics[0].location.line,
    ]);
  };
  const notUtf8 = expect.stringContaining("not UTF-8");
  expect(await refusalOf(Buffer.from(text, "latin1"))).toEqual([notUtf8, 3]);
  expect(await refusalOf(Buffer.from(`\uFEFF${text}`, "utf16le"))).toEqual([notUtf8, 1]);
  expect(await refusalOf(Buffer.from(text).subarray(0, text.indexOf("ü") + 1))).toEqual([
    expect.stringMatching(/cut short|closing quote/),
    3,
  ]);
});

test("a save that fails says why and keeps the edits", async () => {
  const { open, folder, path } = await opened();
  open.update(titled("edited"));
  await open.flush();
  chmodSync(folder, 0o555);
  await expect(withoutRoot(() => open.save(join(folder, "new.qgraph")))).rejects.toThrow(
    "permission was denied",
  );
  chmodSync(folder, 0o700);
  expect(open.status).toMatchObject({ edited: true, path, name: "rings" });
  expect(open.document.title).toBe("edited");
});

test("another program's write is noticed, and our own is not", async () => {
  const { open, path } = await opened();
  open.update(titled("edited"));
  await Promise.all([open.save(path), open.checkDisk()]);
  expect(open.status).toMatchObject({ edited: false, changedOnDisk: false });
  writeFileSync(path, printDocument(titled("theirs")));
  await open.checkDisk();
  expect(open.status.changedOnDisk).toBe(true);
});

test("a document whose file is deleted counts as unsaved", async () => {
  const { open, path, home } = await opened();
  rmSync(path);
  await open.checkDisk();
  await open.flush();
  expect([open.status.edited, home.recovery.leftOpen().length]).toEqual([true, 1]);
});

test("snapshots and discarded work become earlier copies, newest first", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const { open, home } = await opened();
  for (const title of ["one", "two", "three"]) {
    open.update(titled(title));
    vi.advanceTimersByTime(SNAPSHOT_INTERVAL_MS);
  }
  await open.close();
  const titles = () =>
    home.recovery
      .earlier()
      .map(({ id }) => sourceFromCopy(home.recovery.earlierFile(id).value).document.title);
  await vi.waitFor(() => expect(titles()).toEqual(["three", "two", "one"]), 30_000);
  expect(home.recovery.leftOpen()).toEqual([]);
});

test("only so many earlier copies are kept, whatever their names hold", async () => {
  const { recovery } = homeIn(temporaryFolder());
  for (let count = 0; count < MAX_EARLIER_COPIES + 3; count++) {
    await recovery.keep({ name: "../a.b/🌀", text: "" });
  }
  expect(recovery.earlier().map(({ name }) => name)).toEqual(Array(MAX_EARLIER_COPIES).fill("../a.b/🌀"));
});

test("a recovery folder that cannot be written is reported once", async () => {
  const { open, home, state } = await opened();
  writeFileSync(join(state, "open"), "");
  for (const title of ["one", "two"]) {
    open.update(titled(title));
    await open.flush();
  }
  expect(home.onProblem.mock.calls).toEqual([[expect.stringContaining("No recovery copy")]]);
});

test("what is not a readable document is refused with the reason", async () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "folder.qgraph"));
  writeFileSync(join(folder, "newer.qgraph"), '{ "format": 99 }');
  const read = (name: string) => sourceFromFile(join(folder, name), library);
  await expect(read("newer.qgraph")).rejects.toThrow("Update the app");
  await expect(read("folder.qgraph")).rejects.toThrow("not a file");
  await expect(read("gone.qgraph")).rejects.toThrow("no such file");
});
