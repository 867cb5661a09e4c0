import { basename, dirname, extname, join } from "node:path";

/** `####` or `%04d`, as compositors and ffmpeg write it. A lone `#` is just part of a name. */
const PLACEHOLDER = /#{2,}|%(?:0(\d{1,2}))?d/;

export const hasFramePlaceholder = (path: string): boolean => PLACEHOLDER.test(basename(path));

/** Puts the frame's number where the file's name says, or else before the extension: `out-0007.png`. */
export function framePath(path: string, frame: number): string {
  const extension = extname(path);
  const pattern = hasFramePlaceholder(path)
    ? basename(path)
    : `${basename(path, extension)}-####${extension}`;
  const name = pattern.replace(PLACEHOLDER, (mark, digits?: string) =>
    String(frame).padStart(mark.startsWith("#") ? mark.length : Number(digits ?? 0), "0"),
  );
  return join(dirname(path), name);
}
