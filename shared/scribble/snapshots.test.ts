import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { messagesOf, programOf } from "./testing/compile-text";

const fixtures = join(import.meta.dirname, "fixtures");
const read = (path: string) => readFileSync(join(fixtures, path), "utf8");
const scribblesIn = (folder: string) =>
  readdirSync(join(fixtures, folder)).flatMap((file) =>
    file.endsWith(".qbl") ? `${folder}/${file.slice(0, -4)}` : [],
  );

test.each(scribblesIn("code"))("%s expands as recorded, whatever its line ends", async (name) => {
  const text = read(`${name}.qbl`);
  const { code } = programOf(text);
  await expect(code).toMatchFileSnapshot(join(fixtures, `${name}.cl`));
  expect(programOf(`\ufeff${text.replaceAll("\n", "\r\n")}`).code).toBe(code);
});

test.each(scribblesIn("messages"))("%s is reported as recorded, whatever its line ends", async (name) => {
  const text = read(`${name}.qbl`);
  const messages = messagesOf(text);
  await expect(`${messages}\n`).toMatchFileSnapshot(join(fixtures, `${name}.txt`));
  expect(messagesOf(`\ufeff${text.replaceAll("\n", "\r\n")}`)).toBe(messages);
});

test("the overview's pattern is plain nested blocks, with no new names", () => {
  const text = read("code/overview.qbl");
  const namesIn = (source: string) => new Set(source.replace(/\/\/.*/g, "").match(/\b[a-z_]\w*/gi));
  const written = namesIn(text);
  const added = [...namesIn(programOf(text).code)].filter((name) => !written.has(name));
  expect(added).toEqual(["__kernel", "void", "get_global_id"]);
});
