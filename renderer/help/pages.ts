import readme from "../../README.md?raw";
import { partsOf } from "./outline";

const DOCS = "../../docs/";
const texts = import.meta.glob<string>("../../docs/*.md", { query: "?raw", import: "default", eager: true });
const images = import.meta.glob<string>("../../docs/images/*", { import: "default", eager: true });

export const PARTS = partsOf(readme);

export const PAGES = PARTS.flatMap(({ pages }) => pages);

/** These take a path as a page writes it. */
export const pageText = (page: string): string | undefined => texts[DOCS + page];
export const imageUrl = (path: string): string | undefined => images[DOCS + path];
