import { mkdirSync, mkdtempSync, readlinkSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { app } from "electron";
import { hasEnded } from "../host/documents/temporary-files";
import { stateDirectory } from "../host/paths";

function canWriteTo(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true });
    rmdirSync(mkdtempSync(join(folder, "probe-")));
    return true;
  } catch {
    return false;
  }
}

/** Chromium's lock is a link to `host-pid`. */
function isLocked(folder: string): boolean {
  try {
    return !hasEnded(Number(readlinkSync(join(folder, "SingletonLock")).split("-").at(-1)));
  } catch {
    return false;
  }
}

/** False if an app is running already, which has then been handed the files. */
export function becomeTheApp(files: string[]): boolean {
  // The lock lies here, so one app at a time owns the recovery copies beside it.
  const folder = join(stateDirectory(), "chromium");
  app.setPath("userData", folder);
  // Electron gives the same answer when a full or read-only disk takes no lock.
  return app.requestSingleInstanceLock({ files }) || !(canWriteTo(folder) || isLocked(folder));
}
