import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { temporaryFolder } from "../testing/temporary-folder";
import { openScribble, resolveInclude } from "./includes";
import { readLibraryFiles } from "./library-files";

afterEach(() => vi.unstubAllEnvs());

function folderWith(...names: string[]) {
  const folder = temporaryFolder();
  for (const name of names) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), `// ${name}`);
  }
  vi.stubEnv("XDG_CONFIG_HOME", folder);
  return folder;
}

test("QB/ is the built-in file, else the user's", () => {
  const folder = folderWith("quibble/scribbles/points.qbl", "quibble/scribbles/mine.qbl");
  expect(resolveInclude("QB/./points.qbl", "a.qbl")).toEqual({
    path: "QB/points.qbl",
    text: expect.stringContaining("quibble_point_2D"),
  });
  expect(resolveInclude("../colors.qbl", "QB/test/nothings.qbl")?.path).toBe("QB/colors.qbl");
  expect(resolveInclude("QB/mine.qbl", "a.qbl")?.path).toBe(join(folder, "quibble/scribbles/mine.qbl"));
  expect(resolveInclude("QB/absent.qbl", "a.qbl")).toBeUndefined();
  expect(resolveInclude("QB/test", "a.qbl")).toBeUndefined();
});

test("every spelling of a file has one name, and a relative path stays relative", () => {
  const folder = folderWith("main.qbl", "parts/part.qbl");
  symlinkSync("parts/part.qbl", join(folder, "link.qbl"));
  const main = relative(process.cwd(), join(folder, "main.qbl"));
  const opened = openScribble(main);
  const spellings = ["./parts/../parts/part.qbl", "link.qbl", join(folder, "parts/part.qbl")];
  const names = (resolve: typeof resolveInclude, from = main) =>
    new Set(spellings.map((path) => resolve(path, from)?.path));
  expect(opened.source.path).toBe(main);
  expect(names(opened.resolveInclude)).toEqual(new Set([join(dirname(main), "parts/part.qbl")]));
  expect(names(resolveInclude, join(folder, "main.qbl"))).toEqual(new Set([join(folder, "parts/part.qbl")]));
  expect(opened.resolveInclude("../main.qbl", join(folder, "parts/part.qbl"))?.path).toBe(main);
});

test("a missing scribble is named", () => {
  expect(() => openScribble("absent.qbl")).toThrow("Cannot read absent.qbl: there is no such file.");
});

test("the library is the built-in nodes and then the user's, whatever else lies in their folder", () => {
  const names = ["b.QBL", "a/deep.qgroup", "notes.txt", ".#b.qbl"];
  const user = join(folderWith(...names.map((name) => `quibble/scribbles/${name}`)), "quibble/scribbles");
  symlinkSync("nowhere", join(user, "dangling.qbl"));
  symlinkSync(".", join(user, "loop"));
  const files = readLibraryFiles();
  expect(files.slice(-2).map(({ path, origin }) => [relative(user, path), origin])).toEqual([
    ["a/deep.qgroup", "user"],
    ["b.QBL", "user"],
  ]);
  expect(
    files.slice(0, -2).filter(({ path, origin }) => origin === "user" || path.startsWith("QB/")),
  ).toEqual([]);
});
