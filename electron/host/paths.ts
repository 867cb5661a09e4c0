import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import envPaths from "env-paths";

/** Bundles and sources lie at different depths, so the root is known by what it holds. */
function findPackageDirectory(from: string): string {
  if (existsSync(join(from, "assets", "scribbles"))) return from;
  if (dirname(from) === from) throw new Error("This installation has no assets folder.");
  return findPackageDirectory(dirname(from));
}

/** The checkout, the installed package or the asar archive. */
export const packageDirectory = findPackageDirectory(dirname(fileURLToPath(import.meta.url)));
export const assetsDirectory = join(packageDirectory, "assets");
export const builtInScribbleDirectory = join(assetsDirectory, "scribbles");

const userPaths = (): ReturnType<typeof envPaths> => envPaths("quibble", { suffix: "" });

// These follow the environment at the time of the call, and may not exist yet.
export const configDirectory = (): string => userPaths().config;
export const userScribbleDirectory = (): string => join(configDirectory(), "scribbles");
export const cacheDirectory = (): string => userPaths().cache;
export const stateDirectory = (): string => userPaths().log;
