import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { app, Menu } from "electron";
import { z } from "zod";
import { answerCalls } from "./calls";
import { runCommandLine } from "./command-line";
import { Editors } from "./editors";
import { becomeTheApp } from "./instance";
import { AppMenu } from "./menu";
import { secureApp } from "./security";
import { Services } from "./services";

/** Unpackaged, the first name after the switches is the app's own folder. */
function filesOnCommandLine(): string[] {
  const names = process.argv.slice(1).filter((argument) => !argument.startsWith("-"));
  return names.slice(process.defaultApp ? 1 : 0).map((name) => resolve(name));
}

/** conda-forge's Electron has none, and would start three GPU processes to find that out. */
function lacksGraphicsLibraries(): boolean {
  return process.platform === "linux" && !existsSync(join(dirname(process.execPath), "libGLESv2.so"));
}

async function start(files: string[]): Promise<Editors> {
  await app.whenReady();
  const editors = new Editors(new Services(), () => menu.showStates());
  const menu = new AppMenu(editors);
  answerCalls(editors, menu);

  app.on("before-quit", (event) => {
    event.preventDefault();
    void editors.quit();
  });
  // Nobody is there to answer a question when the system logs out.
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => editors.exit());

  await editors.restore();
  await editors.launch(files);
  return editors;
}

function runApp(): void {
  const files = filesOnCommandLine();
  if (!becomeTheApp(files)) {
    app.exit();
    return;
  }
  Menu.setApplicationMenu(null);
  secureApp();
  if (lacksGraphicsLibraries()) app.disableHardwareAcceleration();
  // The last window's closing ends the app itself, once its files are written.
  app.on("window-all-closed", () => {});

  let launched = start(files);
  const launch = (paths: string[]): void => {
    launched = launched.then((editors) => editors.launch(paths).then(() => editors));
  };
  app.on("second-instance", (_event, _argv, _folder, data) => {
    launch(z.object({ files: z.array(z.string()) }).parse(data).files);
  });
  app.on("activate", () => launch([]));
  app.on("open-file", (event, path) => {
    event.preventDefault();
    if (app.isReady()) launch([path]);
    else files.push(path);
  });
}

if (app.commandLine.hasSwitch("command-line")) void runCommandLine();
else runApp();
