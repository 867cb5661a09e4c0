import { spawn } from "node:child_process";
import { once } from "node:events";
import { access } from "node:fs/promises";
import { resolve } from "node:path";
import { didYouMean } from "#shared/scribble/reporter";
import { failToRead } from "../../host/media/file-errors";
import { EXIT_FAILURE, WrongCall } from "../exit";
import { runtime } from "../runtime";

export async function open(files: string[], commands: string[]): Promise<void> {
  for (const file of files) {
    await access(file).catch((error) => {
      if (/[./\\]/.test(file)) failToRead(file, error);
      const hint = didYouMean(file, commands) ?? `The commands are ${commands.join(", ")}.`;
      throw new WrongCall(`"${file}" is neither a command nor a file.`, hint);
    });
  }
  const [program, ...args] = runtime.appCommand();
  const app = spawn(program, [...args, ...files.map((file) => resolve(file))], {
    stdio: "inherit",
  });
  process.on("SIGTERM", () => app.kill());
  const [status] = await once(app, "exit");
  process.exitCode = status ?? EXIT_FAILURE;
}
