import { join } from "node:path";
import { expect, test } from "vitest";
import { newDocument } from "#shared/graph/file/new-document";
import { readLibrary } from "#shared/library/library";
import { temporaryFolder } from "../testing/temporary-folder";
import { TrustedCode } from "./trusted-code";

const holding = (text: string) => ({ ...newDocument(), scribbles: { "a.qbl": text } });

test("an edit is as trusted as the text that it began from", async () => {
  const files = [{ path: "mine.qbl", text: "// library", origin: "user" as const }];
  const open = (path: string) => new TrustedCode(path, { files, library: readLibrary(files) });
  const path = join(temporaryFolder(), "trusted.json");
  const trusted = open(path);
  trusted.addEdit([], ["// new"]);
  trusted.addEdit(["// new"], ["// typed"]);
  trusted.addEdit(["// library"], ["// copy"]);
  trusted.addEdit(["// theirs"], ["// theirs, touched"]);
  const texts = ["// typed", "// copy", "// theirs, touched"];
  expect(texts.map((text) => trusted.covers(holding(text)))).toEqual([true, true, false]);

  for (const text of texts) await trusted.keep(holding(text));
  expect(texts.map((text) => open(path).covers(holding(text)))).toEqual([true, true, false]);
});
