import { createHash } from "node:crypto";
import { mkdir, readdir, readFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { writeFileAtomically } from "../documents/atomic-file";
import type { Environment } from "./connection";

/** The driver libraries that a Unix OpenCL loader would open. Windows and macOS keep no such files. */
export async function installedDrivers(environment: Environment): Promise<string[]> {
  if (process.platform === "win32" || process.platform === "darwin") return [];
  const { OCL_ICD_VENDORS, OPENCL_VENDOR_PATH, OCL_ICD_FILENAMES = "" } = { ...process.env, ...environment };
  const directory = OCL_ICD_VENDORS || OPENCL_VENDOR_PATH || "/etc/OpenCL/vendors";
  const names = (await readdir(directory).catch(() => [])).filter((name) => name.endsWith(".icd"));
  const listed = await Promise.all(
    names.sort().map((name) => readFile(join(directory, name), "utf8").catch(() => "")),
  );
  return [
    ...new Set([...OCL_ICD_FILENAMES.split(delimiter), ...listed].map((text) => text.trim()).filter(Boolean)),
  ];
}

/** Variables under which the loader opens these drivers and no others. */
export async function onlyDrivers(
  libraries: readonly string[],
  cacheDirectory: string,
): Promise<Environment> {
  const name = createHash("sha256").update(libraries.join("\n")).digest("hex").slice(0, 16);
  const directory = join(cacheDirectory, "drivers", name);
  await mkdir(directory, { recursive: true });
  await Promise.all(
    libraries.map((library, index) => writeFileAtomically(join(directory, `${index}.icd`), `${library}\n`)),
  );
  return { OCL_ICD_VENDORS: directory, OCL_ICD_FILENAMES: undefined };
}
