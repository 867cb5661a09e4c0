// Opens the built app on the files named. `quibble [FILE]` runs this.
import { NO_DISPLAY, openWindow } from "./setup/open-window.mjs";
import { hasDisplay } from "./setup/system-packages.mjs";
import { runScript, SetupError } from "./setup/terminal.mjs";

await runScript(async () => {
  if (!hasDisplay()) throw new SetupError(`${NO_DISPLAY} "quibble run FILE -o picture.png" needs none.`);
  await openWindow(process.argv.slice(2));
});
