import { spawn } from "node:child_process";
import { once } from "node:events";

/** On Linux, gives windows a virtual screen, away from the user's pointer. Returns its teardown. */
export default async function startDisplay(): Promise<() => void> {
  if (process.platform !== "linux") return () => {};
  const server = spawn(
    "Xvfb",
    ["-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset"],
    {
      stdio: ["ignore", "pipe", "ignore"],
    },
  );
  const [number] = await Promise.race([
    once(server.stdout, "data"),
    once(server, "exit").then(() => Promise.reject(new Error("Xvfb did not start."))),
  ]);
  process.env.DISPLAY = `:${String(number).trim()}`;
  delete process.env.WAYLAND_DISPLAY;
  process.env.XDG_SESSION_TYPE = "x11";
  return () => void server.kill();
}
