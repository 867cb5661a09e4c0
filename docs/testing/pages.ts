import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Nodes } from "mdast";
import { visit } from "unist-util-visit";
import { parseMarkdown } from "../../renderer/help/outline";
import { root } from "../../scripts/setup/terminal.mjs";

/** By their paths from the project's root. */
export const DOCS = readdirSync(join(root, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

export const PAGES = ["README.md", ...DOCS];

export const read = (path: string) => readFileSync(join(root, path), "utf8");

const trees = new Map(PAGES.map((page) => [page, parseMarkdown(read(page))]));

export function nodesOf<Type extends Nodes["type"]>(page: string, type: Type) {
  const found: Extract<Nodes, { type: Type }>[] = [];
  visit(trees.get(page)!, type, (node) => void found.push(node as Extract<Nodes, { type: Type }>));
  return found;
}
