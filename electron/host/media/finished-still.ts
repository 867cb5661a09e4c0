import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { formatOf } from "./formats";

const ENDINGS = { png: Buffer.from("0000000049454e44ae426082", "hex"), jpeg: Buffer.from("ffd9", "hex") };

/**
 * Whether a file is there, and ends as its format says. Ours appear whole or not at all, but a copy
 * between machines may have been cut short, or a scheduler may have left an empty file.
 */
export function isFinishedStill(path: string): boolean {
  const format = formatOf(path);
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const { size } = fstatSync(file);
    const ending = format === "png" || format === "jpeg" ? ENDINGS[format] : undefined;
    const bytes = Buffer.alloc(ending?.length ?? 8);
    readSync(file, bytes, 0, bytes.length, ending ? Math.max(0, size - ending.length) : 0);
    // WebP gives its length at its start.
    return ending ? bytes.equals(ending) : bytes.readUInt32LE(4) + 8 === size;
  } catch {
    return false;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
