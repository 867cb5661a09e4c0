import { existsSync } from "node:fs";
import { join } from "node:path";
import envPaths from "env-paths";
import type { Environment } from "../engine/connection";
import { installedDrivers, onlyDrivers } from "../engine/driver-files";

/** Where a PoCL that is only for reaching servers is looked for, before the system's. */
const ownPrefix = (environment: Environment): string =>
  environment.QUIBBLE_POCL_REMOTE ||
  process.env.QUIBBLE_POCL_REMOTE ||
  join(envPaths("quibble", { suffix: "" }).data, "pocl-remote");

export function missingDriverProblem(environment: Environment): string {
  if (process.platform !== "linux")
    return "Servers are reached through PoCL's remote driver, which runs only on Linux.";
  const command = `micromamba create -p "${ownPrefix(environment)}" -c conda-forge pocl-remote=6.0`;
  return `This computer has no PoCL with the remote driver, which reaches servers. Install one beside your other drivers with \`${command}\`, then try again.`;
}

/**
 * Variables under which an engine sees PoCL and no other driver, or nothing if there is no PoCL.
 * Whether it has the remote driver shows only when it is asked for devices.
 */
export async function poclAlone(
  environment: Environment,
  cacheDirectory: string,
): Promise<Environment | undefined> {
  const own = join(ownPrefix(environment), "lib", "libpocl.so");
  const library = existsSync(own)
    ? own
    : (await installedDrivers(environment)).find((name) => /pocl/i.test(name));
  if (!library) return undefined;
  return {
    ...environment,
    ...(await onlyDrivers([library], cacheDirectory)),
    POCL_DEVICES: "remote",
    // To sort platforms, the loader would connect before the engine can say whom it is waiting for.
    OCL_ICD_PLATFORM_SORT: "none",
  };
}
