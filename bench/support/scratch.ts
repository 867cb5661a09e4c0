import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ALL_FORMATS, BufferSource, Input } from "mediabunny";
import { formatSize, type Size } from "../../electron/host/media/picture";
import { check } from "./scaling";

/** A folder for this process's files, which goes when it ends. */
export const folder = mkdtempSync(join(tmpdir(), "quibble-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

export const pathOf = (name: string): string => join(folder, name);
export const read = (name: string): Buffer => readFileSync(pathOf(name));

/** Writes text, or anything else as JSON, and returns the path. */
export function written(name: string, content: unknown): string {
  writeFileSync(pathOf(name), typeof content === "string" ? content : JSON.stringify(content));
  return pathOf(name);
}

export function pngSize(name: string): Size {
  const png = read(name);
  return { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
}

export function checkPngSize(name: string, size: Size): void {
  const [found, wanted] = [formatSize(pngSize(name)), formatSize(size)];
  check(found === wanted, `${name} is ${found}, not ${wanted}`);
}

export async function frameCountOf(video: string): Promise<number | undefined> {
  const track = await new Input({
    formats: ALL_FORMATS,
    source: new BufferSource(read(video)),
  }).getPrimaryVideoTrack();
  return (await track?.computePacketStats())?.packetCount;
}
