import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { _electron, type ElectronApplication, expect, type Page } from "@playwright/test";
import type { GraphDocument } from "#shared/graph/schema";
import type { Settings } from "#shared/protocol/bridge";
import { electronArguments, findElectron } from "../../scripts/setup/electron-runtime.mjs";
import { root } from "../../scripts/setup/terminal.mjs";

export interface LaunchOptions {
  /** Written to `graph.qgraph` in the test's folder, and opened. */
  document?: GraphDocument;
  /** Named on the command line. */
  files?: string[];
  /** For the folder's first launch. The tour is off unless `firstRun` is given. */
  settings?: Partial<Settings>;
  env?: Record<string, string>;
  /** Of the page, in the folder's first launch. */
  size?: { width: number; height: number };
  /** Chromium switches, such as `--force-device-scale-factor=2`. */
  switches?: string[];
  /** A command that runs the app, given its program and arguments. */
  through?: string[];
}

/** What a native dialog showed. */
export interface DialogOptions {
  message?: string;
  detail?: string;
  buttons?: string[];
  defaultPath?: string;
}

interface WaitingDialog {
  options: DialogOptions;
  resolve(result: unknown): void;
}

declare global {
  var waitingDialogs: WaitingDialog[];
}

export const examplePath = (name: string) => join(root, "assets", "examples", `${name}.qgraph`);

/** Settings and state lie in the test's folder. Tests share built kernels, to save time. */
export function environmentFor(folder: string, more?: Record<string, string>) {
  const { ELECTRON_RUN_AS_NODE: _, ...inherited } = process.env;
  return {
    ...inherited,
    XDG_CONFIG_HOME: join(folder, "config"),
    XDG_STATE_HOME: join(folder, "state"),
    XDG_DATA_HOME: join(folder, "data"),
    XDG_CACHE_HOME: join(root, ".runtime", "test-cache"),
    ...more,
  };
}

function seed(directory: string, name: string, value: unknown) {
  mkdirSync(directory, { recursive: true });
  if (!existsSync(join(directory, name))) writeFileSync(join(directory, name), JSON.stringify(value));
}

/** Playwright puts its own switches straight after the program's name. */
function launcher(folder: string, words: string[]) {
  const path = join(folder, "launcher");
  writeFileSync(path, `#!/bin/sh\nexec ${words.map((word) => `'${word}'`).join(" ")} "$@"\n`, {
    mode: 0o700,
  });
  return path;
}

/** Now and then the inspector loses an answer from a busy main process. For questions that can be asked twice. */
export async function insist<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
  try {
    return await ask();
  } catch (error) {
    if (!String(error).includes("garbage collected")) throw error;
    return insist(ask);
  }
}

/** The built app, running in a real window. */
export class App {
  /** Uncaught errors and console errors of its pages. */
  readonly errors: string[] = [];
  page!: Page;

  private constructor(
    readonly electron: ElectronApplication,
    readonly folder: string,
    private readonly process = electron.process(),
  ) {}

  static async launch(folder: string, options: LaunchOptions = {}) {
    const executablePath = findElectron();
    if (!executablePath) throw new Error('There is no Electron yet. Run "npm test" once.');
    const files = [...(options.files ?? [])];
    if (options.document) {
      files.push(join(folder, "graph.qgraph"));
      writeFileSync(join(folder, "graph.qgraph"), JSON.stringify(options.document));
    }
    const settings: Settings = { theme: "dark", firstRun: false, layout: {}, ...options.settings };
    seed(join(folder, "config", "quibble"), "settings.json", settings);
    const size = options.size ?? { width: 1440, height: 900 };
    seed(join(folder, "state", "quibble"), "window.json", { ...size, maximized: false });

    const electron = await _electron.launch({
      executablePath: options.through
        ? launcher(folder, [...options.through, executablePath])
        : executablePath,
      args: [...(options.switches ?? []), ...electronArguments(files)],
      env: environmentFor(folder, options.env),
      chromiumSandbox: true,
      colorScheme: null,
      timeout: 90_000,
    });
    const app = new App(electron, folder);
    try {
      await app.attach();
    } catch (cause) {
      await app.kill();
      throw new Error(`The window did not start.\n${app.errors.join("\n")}`, { cause });
    }
    return app;
  }

  private async attach() {
    const context = this.electron.context();
    context.setDefaultTimeout(45_000);
    context.on("weberror", (error) => this.errors.push(error.error().stack ?? ""));
    context.on("console", (line) => line.type() === "error" && this.errors.push(line.text()));
    await insist(() =>
      this.electron.evaluate(({ dialog }) => {
        globalThis.waitingDialogs = [];
        for (const name of ["showOpenDialog", "showSaveDialog", "showMessageBox"]) {
          Reflect.set(dialog, name, (_window: unknown, options: DialogOptions) => {
            return new Promise((resolve) => waitingDialogs.push({ options, resolve }));
          });
        }
      }),
    );
    this.page = await this.electron.firstWindow();
    await this.page.locator("#root > *").first().waitFor({ state: "attached" });
  }

  /** Waits for a native dialog and answers it with a path or a button's label; `null` cancels a file dialog. */
  async answerDialog(answer: string | null): Promise<DialogOptions> {
    const count = () => insist(() => this.electron.evaluate(() => waitingDialogs.length));
    await expect.poll(count, { message: "a native dialog opens", timeout: 45_000 }).toBeGreaterThan(0);
    return this.electron.evaluate((_, answer) => {
      const { options, resolve } = waitingDialogs.shift()!;
      const response = options.buttons?.indexOf(answer ?? "");
      if (response === -1) throw new Error(`"${options.message}" offers ${options.buttons}, not ${answer}.`);
      const result = { response, canceled: answer === null, filePath: answer, filePaths: [answer] };
      // Any other answer may end the process, so it comes later.
      if (answer === null || answer === "Cancel") resolve(result);
      else setTimeout(resolve, 20, result);
      return options;
    }, answer);
  }

  /** Clicks a native menu item by its command's id, once it is enabled. */
  async clickMenu(id: string) {
    const click = () =>
      this.electron.evaluate(({ Menu }, id) => {
        const item = Menu.getApplicationMenu()?.getMenuItemById(id);
        if (item?.enabled) item.click({});
        return item?.enabled;
      }, id);
    await expect.poll(click, { message: `${id} is enabled`, timeout: 45_000 }).toBe(true);
  }

  /** The windows' titles, oldest window first. */
  titles() {
    return insist(() =>
      this.electron.evaluate(({ BrowserWindow }) =>
        BrowserWindow.getAllWindows()
          .sort((a, b) => a.id - b.id)
          .map((window) => window.getTitle()),
      ),
    );
  }

  async exited() {
    if (this.process.exitCode === null && this.process.signalCode === null) await once(this.process, "exit");
  }

  /** Ends the app and its engine at once, as a power cut would. */
  async kill() {
    if (this.process.exitCode !== null || this.process.signalCode !== null) return;
    // Playwright starts the app as the leader of a process group.
    process.kill(process.platform === "win32" ? this.process.pid! : -this.process.pid!, "SIGKILL");
    await this.exited();
  }
}
