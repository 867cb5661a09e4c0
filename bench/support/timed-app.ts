import { rmSync } from "node:fs";
import { expect, type Locator, type Page } from "@playwright/test";
import { newDocument } from "#shared/graph/file/new-document";
import { App } from "../../e2e/support/app";
import startDisplay from "../../e2e/support/display";
import { dropFiles } from "../../e2e/support/documents";
import { costWithin, untilQuiet } from "./processes";
import { type Cost, check } from "./scaling";
import { folder, pathOf } from "./scratch";

export const PATIENCE = { timeout: 300_000 };

// Scripts for the page are text, since tsx adds helpers to functions that the page lacks.
const NEXT_RESULT = `void (globalThis.result = new Promise((done) => {
  setTimeout(done, ${PATIENCE.timeout}, "nothing ran");
  const stop = quibble.on("preview", ({ report, diagnostics }) => {
    const error = diagnostics?.find(({ severity }) => severity === "error");
    if (report || error) stop(), requestAnimationFrame(() => done(error?.message));
  });
}))`;
const DRAWN = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))";

/** The built app in a real window, with the kernel cache `cache` in the scratch folder. */
export class TimedApp {
  readonly page: Page;
  private readonly pid: number;

  private constructor(readonly app: App) {
    this.page = app.page;
    this.pid = app.electron.process().pid as number;
  }

  /** Its window starts empty, and animations stay at their first frame until they are played. */
  static async use(work: (timed: TimedApp) => Promise<void>): Promise<void> {
    const stopDisplay = await startDisplay();
    let app: App | undefined;
    try {
      app = await App.launch(folder, { document: newDocument(), env: { XDG_CACHE_HOME: pathOf("cache") } });
      app.page.setDefaultTimeout(PATIENCE.timeout);
      await app.page.emulateMedia({ reducedMotion: "reduce" });
      await app.page.locator("[data-testid=stage][data-outcome]").waitFor();
      const timed = new TimedApp(app);
      await work(timed);
      check(app.errors.length === 0, `the page reported ${app.errors[0]}`);
    } finally {
      await app?.kill();
      stopDisplay();
      // The next launch would otherwise pause the graph that was running when this one was killed.
      rmSync(pathOf("state"), { recursive: true, force: true, maxRetries: 5 });
    }
  }

  /** Of `work`, and of drawing what it changed. */
  cost(work: () => Promise<unknown>): Promise<Cost> {
    return costWithin(this.pid, async () => {
      await work();
      await this.page.evaluate(DRAWN);
    });
  }

  /** Of `act`, and of the run that it sets off, which must succeed. */
  async costToResult(act: () => Promise<unknown>): Promise<Cost> {
    await this.page.evaluate(NEXT_RESULT);
    return costWithin(this.pid, async () => {
      await act();
      const error = await this.page.evaluate<string | undefined>("result");
      check(!error, error ?? "");
    });
  }

  /** A draft may be followed by the full picture. */
  rest(): Promise<void> {
    return untilQuiet(this.pid, 150);
  }

  async discardEdits(): Promise<void> {
    if (!(await this.isEdited())) return;
    await this.app.clickMenu("file.new");
    await this.app.answerDialog("Don't save");
    await this.untilEdited(false);
  }

  async untilEdited(isEdited: boolean): Promise<void> {
    await expect.poll(() => this.isEdited(), { ...PATIENCE, intervals: [20] }).toBe(isEdited);
  }

  private async isEdited(): Promise<boolean> {
    // Now and then the inspector loses an answer from a busy main process.
    const [title] = await this.app.titles().catch(() => this.app.titles());
    return title?.startsWith("•") === true;
  }

  drop(path: string): Promise<void> {
    return dropFiles(this.app, [path]);
  }

  /** From dropping the file until its first result is drawn. */
  async open(path: string): Promise<Cost> {
    await this.discardEdits();
    await this.rest();
    return this.costToResult(() => this.drop(path));
  }

  /** The median of a few steps of a slider. */
  async nudge(slider: Locator): Promise<Cost> {
    const costs: Cost[] = [];
    await slider.focus();
    // Whichever end of its range it was at, it can go down after these.
    for (const key of ["ArrowDown", "ArrowUp"]) await this.page.keyboard.down(key);
    for (const isUp of [false, true, false]) {
      await this.rest();
      costs.push(await this.costToResult(() => this.page.keyboard.down(isUp ? "ArrowUp" : "ArrowDown")));
    }
    for (const key of ["ArrowUp", "ArrowDown"]) await this.page.keyboard.up(key);
    return costs.sort((a, b) => a.ms - b.ms)[1] as Cost;
  }
}
