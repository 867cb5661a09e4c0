import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { slug } from "github-slugger";
import { describe, expect, test } from "vitest";
import { createProgram } from "../electron/cli/program";
import { library } from "../electron/host/pipeline/testing/graphs";
import { scripts } from "../package.json";
import { partsOf, sectionsOf } from "../renderer/help/outline";
import { root } from "../scripts/setup/terminal.mjs";
import { DOCS, nodesOf, PAGES, read } from "./testing/pages";

const sections = new Map(PAGES.map((page) => [page, sectionsOf(read(page))]));
const exists = (path: string) => existsSync(join(root, path));

function isBroken(page: string, url: string) {
  if (url.startsWith("https://")) return false;
  const [file, anchor] = url.split("#");
  const target = file ? join(dirname(page), file) : page;
  // The app can follow a link only to another page of the manual.
  if (page === "README.md" ? !exists(target) : !DOCS.includes(target)) return true;
  return anchor !== undefined && !sections.get(target)?.some((section) => section.anchor === anchor);
}

function isUnknownCall(code: string) {
  const [program, name = "", ...words] = code.split(/[\s[\]]+/);
  if (program === "npm" && name === "run") return !(words[0]! in scripts);
  if (program !== "quibble" || !/^[a-z]+$/.test(name)) return false;
  const flags = createProgram()
    .commands.find((command) => command.name() === name)
    ?.options.flatMap(({ short, long }) => [short, long]);
  return !flags || words.some((word) => /^--?[a-z]/.test(word) && ![...flags, "--help"].includes(word));
}

describe.each(PAGES)("%s", (page) => {
  const mentions = nodesOf(page, "inlineCode").map(({ value }) => value);

  test("has links and pictures that lead somewhere, and no raw HTML", () => {
    expect(nodesOf(page, "link").flatMap(({ url }) => (isBroken(page, url) ? url : []))).toEqual([]);
    expect(
      nodesOf(page, "image").filter(({ url, alt }) => !alt || !exists(join(dirname(page), url))),
    ).toEqual([]);
    expect(nodesOf(page, "html").map(({ value }) => value)).toEqual([]);
  });

  test("names only files, scripts, commands and options that exist", () => {
    const isPath = (code: string) =>
      /^(shared|electron|renderer|assets|scripts|e2e|bench|docs|\.ci|\.github)\/[\w./-]*$/.test(code);
    expect(mentions.filter((code) => isPath(code) && !exists(code))).toEqual([]);
    expect(mentions.filter(isUnknownCall)).toEqual([]);
  });
});

test("the README's table, from which the app takes its contents, lists each page once", () => {
  const listed = partsOf(read("README.md")).flatMap(({ pages }) => pages.map(({ page }) => `docs/${page}`));
  expect(listed.sort()).toEqual(DOCS.toSorted());
});

test("every picture is shown, and is small", () => {
  const shown = PAGES.flatMap((page) => nodesOf(page, "image").map(({ url }) => join(dirname(page), url)));
  const kept = readdirSync(join(root, "docs/images")).map((name) => `docs/images/${name}`);
  expect(new Set(kept)).toEqual(new Set(shown));
  expect(kept.filter((path) => statSync(join(root, path)).size > 250_000)).toEqual([]);
});

test("each node's label leads to its own place in the node reference", () => {
  const labels = [...library.definitions.values()].flatMap(({ category, label }) => (category ? label : []));
  const headingAt = (label: string) =>
    sections.get("docs/nodes.md")!.find(({ anchor }) => anchor === slug(label))?.heading;
  expect(labels.map(headingAt)).toEqual(labels);
  expect(new Set(labels).size).toBe(labels.length);
});
