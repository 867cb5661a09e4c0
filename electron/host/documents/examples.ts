import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, parse } from "node:path";
import type { GraphDocument } from "#shared/graph/schema";
import { assetsDirectory } from "../paths";

export const FIRST_EXAMPLE = "first-picture";

const examplesDirectory = join(assetsDirectory, "examples");
export const thumbnailDirectory = join(examplesDirectory, "thumbnails");

export interface Example {
  name: string;
  path: string;
  title: string;
  description?: string;
  /** A file in `thumbnailDirectory`. */
  thumbnail?: string;
}

function namesIn(directory: string): string[] {
  return existsSync(directory) ? readdirSync(directory).sort() : [];
}

export function listExamples(): Example[] {
  const thumbnails = new Map(namesIn(thumbnailDirectory).map((file) => [parse(file).name, file]));
  return namesIn(examplesDirectory)
    .filter((file) => file.endsWith(".qgraph"))
    .map((file) => {
      const { name } = parse(file);
      const path = join(examplesDirectory, file);
      const { title = name, description }: GraphDocument = JSON.parse(readFileSync(path, "utf8"));
      return { name, path, title, description, thumbnail: thumbnails.get(name) };
    })
    .sort((a, b) => Number(b.name === FIRST_EXAMPLE) - Number(a.name === FIRST_EXAMPLE));
}
