import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "./setup/terminal.mjs";

const REFUSED: Record<string, string[]> = {
  "shared/graph": ["node:fs", "electron", "react", "../../electron/host/paths", "../../renderer/state/x"],
  "renderer/viewer": ["node:fs", "electron", "koffi", "../../electron/host/paths"],
  "electron/main": ["koffi", "../engine/main", "../cli/main", "../../renderer/state/x"],
  "electron/cli": ["electron", "koffi", "../engine/main", "../main/index"],
  "electron/host": ["electron", "../engine/main", "../cli/main"],
  "electron/host/pipeline": ["electron", "koffi", "../../engine/main", "../../main/index"],
  "electron/host/media/tables": ["electron", "../../../engine/main"],
  "electron/engine": ["electron", "#shared/graph/schema", "#shared/library/types", "../host/paths"],
};

const ALLOWED: Record<string, string[]> = {
  "shared/graph": ["zod", "../protocol/engine"],
  "renderer/viewer": ["react", "#shared/protocol/engine"],
  "electron/main": ["electron", "../host/engine/supervisor"],
  "electron/cli": ["node:fs", "../host/engine/supervisor"],
  "electron/host/pipeline": ["../engine/types"],
  "electron/host/media/tables": ["../../engine/types"],
  "electron/engine": ["koffi", "#shared/plan/types"],
};

/** The imports that the linter refuses, by folder. */
function lint(imports: Record<string, string[]>) {
  const project = mkdtempSync(join(tmpdir(), "quibble-lint-"));
  onTestFinished(() => rmSync(project, { recursive: true }));
  for (const name of ["biome.json", ".gitignore"]) cpSync(join(root, name), join(project, name));
  const cases = Object.entries(imports).flatMap(([folder, names]) =>
    names.map((name, index) => ({ folder, name, file: `${folder}/case-${index}.ts` })),
  );
  for (const { name, file } of cases) {
    mkdirSync(dirname(join(project, file)), { recursive: true });
    writeFileSync(join(project, file), `import { thing } from "${name}";\n\nexport const used = thing;\n`);
  }
  const biome = join(root, "node_modules/@biomejs/biome/bin/biome");
  const { stdout } = spawnSync(process.execPath, [biome, "lint", "--reporter=github"], {
    cwd: project,
    encoding: "utf8",
  });
  const refused: Record<string, string[]> = {};
  for (const { folder, name, file } of cases) {
    if (stdout.includes(`${file},`)) refused[folder] = [...(refused[folder] ?? []), name];
  }
  return refused;
}

test("the linter refuses imports against the layers' direction", () => {
  expect(lint(REFUSED)).toEqual(REFUSED);
});

test("the linter allows imports along it", () => {
  expect(lint(ALLOWED)).toEqual({});
});
