// Tries every fenced block of the README and the manual. docs/developing.md says what the words on a fence mean.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Code } from "mdast";
import { PNG } from "pngjs";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { readLibrary } from "#shared/library/library";
import { sketch } from "../electron/host/pipeline/testing/graphs";
import { readLibraryFiles } from "../electron/host/scribbles/library-files";
import { bin } from "../package.json";
import { ensureBuild } from "../scripts/setup/project.mjs";
import { root } from "../scripts/setup/terminal.mjs";
import { nodesOf, PAGES } from "./testing/pages";

/** A block that installs, serves or connects must say so with `not-run`. */
const REACHES_OUT = /\b(sudo|apt|npm|micromamba|curl|ssh|pocld|sbatch|parallel)\b|--remote/;

function wordsOn({ meta }: Code): Record<string, string | undefined> {
  const words = [...(meta ?? "").matchAll(/([\w-]+)(?:="([^"]*)"|=(\S+))?/g)];
  return Object.fromEntries(words.map(([, name, quoted, bare]) => [name, quoted ?? bare ?? ""]));
}

/** A reader's folder and terminal, with the built `quibble` on the path. */
class Terminal {
  readonly folder = mkdtempSync(join(tmpdir(), "quibble-docs-"));
  printed = "";

  constructor() {
    onTestFinished(() => rmSync(this.folder, { recursive: true }));
    for (const source of ["assets/examples", "docs/fixtures"])
      cpSync(join(root, source), this.folder, { recursive: true });
    symlinkSync(join(root, "assets"), this.path("assets"));
    for (const name of ["bin", "config/quibble/scribbles"]) mkdirSync(this.path(name), { recursive: true });
    const program = `#!/bin/sh\nexec "${process.execPath}" "${join(root, bin.quibble)}" "$@"\n`;
    writeFileSync(this.path("bin/quibble"), program, { mode: 0o755 });
  }

  path(name: string) {
    return join(this.folder, name);
  }

  write(name: string, content: string) {
    writeFileSync(this.path(name), `${content}\n`);
  }

  async run(commands: string, status = 0) {
    const env = {
      ...process.env,
      PATH: `${this.path("bin")}:${process.env.PATH}`,
      XDG_CONFIG_HOME: this.path("config"),
      XDG_CACHE_HOME: join(root, ".runtime", "test-cache"),
    };
    const args = ["-e", "-o", "pipefail", "-c", `exec 2>&1\n${commands}`];
    const shell = spawn("bash", args, { cwd: this.folder, env, stdio: ["ignore", "pipe", "inherit"] });
    const [printed, [ended]] = await Promise.all([text(shell.stdout), once(shell, "exit")]);
    this.printed = printed;
    expect(ended, `${commands}\n${printed}`).toBe(status);
  }

  async expectPicture(graph: string) {
    this.write("shown.qgraph", graph);
    await this.run("quibble run shown.qgraph --size 64x36 -o shown.png");
    expect(new Set(PNG.sync.read(readFileSync(this.path("shown.png"))).data).size).toBeGreaterThan(10);
  }
}

async function tryAsNode(terminal: Terminal, scribble: string) {
  const builtIn = readLibraryFiles().filter(({ origin }) => origin === "built-in");
  const library = readLibrary([...builtIn, { path: "shown.qbl", text: scribble, origin: "user" }]);
  expect(library.diagnostics).toEqual([]);
  const { type, outputs } = [...library.definitions.values()].find(({ origin }) => origin === "user")!;
  const graph = sketch({
    poem: ["@poem"],
    shown: [type, "poem"],
    viewer: ["@viewer", "", { picture: `<shown.${outputs[0]!.key}` }],
  });
  terminal.write("config/quibble/scribbles/shown.qbl", scribble);
  await terminal.expectPicture(JSON.stringify(graph));
}

async function tryBlock(terminal: Terminal, block: Code) {
  const { lang, value } = block;
  const { file, output, from, status } = wordsOn(block);
  if (file) return terminal.write(file, value);
  if (output !== undefined) return expect(terminal.printed.trim()).toBe(value);
  if (from) return expect(readFileSync(terminal.path(from), "utf8")).toContain(value);
  expect(value, "It would reach beyond its folder").not.toMatch(REACHES_OUT);
  if (lang === "sh") return terminal.run(value, Number(status ?? 0));
  if (lang === "json") return terminal.expectPicture(value);
  if (lang !== "c")
    expect.fail(`Line ${block.position!.start.line} cannot be tried. Say why with not-run="…".`);
  if (value.startsWith("/**")) return tryAsNode(terminal, value);
  terminal.write("shown.qbl", value);
  await terminal.run("quibble compile shown.qbl");
}

beforeAll(ensureBuild);

for (const page of PAGES) {
  const blocks = nodesOf(page, "code").filter((block) => !wordsOn(block)["not-run"]);
  if (blocks.length === 0) continue;
  test(`what ${page} shows works`, { timeout: 600_000 }, async () => {
    const terminal = new Terminal();
    for (const block of blocks) await tryBlock(terminal, block);
  });
}
