import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { environmentFor } from "../../e2e/support/app";
import { electronArguments, findElectron } from "../../scripts/setup/electron-runtime.mjs";
import { folder, pathOf, written } from "./scratch";

const HOOK = fileURLToPath(new URL("bare-app-hook.cjs", import.meta.url));
const PICTURE_SHOWN = `new Promise((done) => {
  const look = () => document.querySelector("[data-testid=picture]") ? done(Date.now()) : setTimeout(look, 10);
  look();
})`;

export interface BareApp {
  pid: number;
  /** From starting its process until its first picture. */
  launchMs: number;
  call<Result>(name: "inPage" | "clickMenu" | "hide" | "show", argument?: string): Promise<Result>;
}

/**
 * The built app with no test driver attached, which would slow its start and keep its page from ever being
 * hidden. It needs a display.
 */
export async function withBareApp<Result>(
  file: string,
  work: (app: BareApp) => Promise<Result>,
): Promise<Result> {
  mkdirSync(pathOf("config/quibble"), { recursive: true });
  written("config/quibble/settings.json", { firstRun: false });
  const startedAt = Date.now();
  const child = spawn(findElectron() as string, ["-r", HOOK, ...electronArguments([file])], {
    env: environmentFor(folder, { XDG_CACHE_HOME: pathOf("cache") }),
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const exited = once(child, "exit");
  const call: BareApp["call"] = async (...request) => {
    child.send(request);
    const reply = await Promise.race([once(child, "message"), exited.then(() => undefined)]);
    if (!reply) throw new Error("The app has ended.");
    return reply[0][0];
  };
  try {
    const launchMs = (await call<number>("inPage", PICTURE_SHOWN)) - startedAt;
    return await work({ pid: child.pid as number, launchMs, call });
  } finally {
    child.kill();
    await exited;
  }
}
