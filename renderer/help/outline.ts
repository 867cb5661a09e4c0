import Slugger from "github-slugger";
import type { Link, Nodes, Root } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { SKIP, visit } from "unist-util-visit";

/** A heading, and the text from there to the next. */
export interface Section {
  heading: string;
  /** As GitHub and the rendered page spell it. */
  anchor: string;
  text: string;
}

/** A row of the README's table of pages. */
export interface Part {
  title: string;
  pages: { page: string; title: string }[];
}

const parser = unified().use(remarkParse).use(remarkGfm).freeze();

export const parseMarkdown = (markdown: string): Root => parser.parse(markdown);

export function sectionsOf(markdown: string): Section[] {
  const slugger = new Slugger();
  const sections: Section[] = [];
  visit(parseMarkdown(markdown), ["heading", "paragraph", "tableCell", "code"], (node: Nodes) => {
    const text = textOf(node, { includeImageAlt: false });
    const section = sections.at(-1);
    if (node.type === "heading") sections.push({ heading: text, anchor: slugger.slug(text), text: "" });
    else if (section && text) section.text += `${text}${node.type === "tableCell" ? " ·" : ""} `;
    return SKIP;
  });
  return sections;
}

/** The manual's order is that of the README's last table. */
export function partsOf(readme: string): Part[] {
  const table = parseMarkdown(readme).children.findLast((node) => node.type === "table");
  return (table?.children.slice(1) ?? []).map(({ children: [title, links] }) => ({
    title: textOf(title),
    pages: (links?.children ?? [])
      .filter((node): node is Link => node.type === "link")
      .map((link) => ({ page: link.url.replace("docs/", ""), title: textOf(link) })),
  }));
}
