import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, findMamba, root, SetupError, say } from "./terminal.mjs";

/** Debian's PoCL has no remote driver, and the client of 7.1 hangs. */
const PACKAGES = ["pocl-cpu=6.0", "pocl-remote=6.0"];

/** The tests' `pocld` and its client. */
const prefix = join(root, ".runtime", "pocl-remote");
/** A conda prefix cannot be moved into place, so this marks one that is whole. */
const mark = join(prefix, "fetched");

export function ensurePoclRemote() {
  if (process.platform !== "linux") return;
  if (!attempt("unshare", ["-Urn", "true"]).ok) {
    throw new SetupError(
      "The tests of servers need a network namespace of their own, which this system refuses. " +
        "On Ubuntu, allow it with: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0",
    );
  }
  if (existsSync(mark)) return;
  const mamba = findMamba();
  if (!mamba) throw new SetupError("Please install micromamba: the tests take PoCL-Remote from conda-forge.");
  say("Fetching PoCL-Remote from conda-forge…");
  mkdirSync(join(root, ".runtime"), { recursive: true });
  rmSync(prefix, { recursive: true, force: true });
  const args = ["create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", ...PACKAGES];
  const { ok, stderr } = attempt(mamba, args, { maxBuffer: 2 ** 26 });
  if (!ok) throw new SetupError(`${mamba} could not fetch ${PACKAGES.join(" and ")}.\n${stderr}`);
  writeFileSync(mark, "");
}
