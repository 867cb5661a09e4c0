import { expect, type Locator } from "@playwright/test";
import type { GraphDocument } from "#shared/graph/schema";
import type { App, LaunchOptions } from "../support/app";
import { from } from "../window/graphs";
import { Gauges, type Readings } from "./gauges";

export interface SoakLength {
  moveCount: number;
  rebuildCount: number;
  playbackSeconds: number;
  /** How often the gauges are read in each of the three. */
  readingCount: number;
}

export interface Stage {
  name: string;
  pictureCount: number;
  seconds: number;
  readings: Readings[];
}

/** A picture that the viewer has drawn. */
interface Drawn {
  revision: number;
  red: number;
  green: number;
}

const MOVES_PER_SWEEP = 50;

/** One flat colour that tells what it was drawn from: red is a slider, green a formula and blue the time. */
const GRAPH: GraphDocument = {
  format: 1,
  width: 320,
  height: 180,
  timeline: { frameCount: 120, framesPerSecond: 30 },
  nodes: {
    time: { type: "@time", x: -260, y: 300 },
    poem: { type: "@poem", x: 0, y: 0 },
    formula: { type: "@formula", parent: "poem", x: 120, y: 90, values: { formula: "0" } },
    paint: {
      type: "make_color",
      parent: "poem",
      x: 360,
      y: 90,
      values: { red: 0.1 },
      wires: { green: from("formula", "result"), blue: from("time", "phase") },
    },
    blur: { type: "blur", x: 700, y: 60, wires: { picture: from("paint", "color") } },
    viewer: { type: "@viewer", x: 960, y: 60, wires: { picture: from("blur", "picture") } },
  },
};

/** With a program cache of its own, so that each rebuild reaches the driver's compiler. */
export const soakLaunch = (folder: string): LaunchOptions => ({
  document: GRAPH,
  env: { XDG_CACHE_HOME: folder },
  size: { width: 1280, height: 720 },
});

/** It is text, since tsx adds helpers to functions that the page lacks. */
const WATCH_VIEWER = `{
  globalThis.drawn = [];
  const stage = document.querySelector("[data-revision]");
  const reader = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  new MutationObserver(() => {
    reader.drawImage(stage.querySelector("[data-testid=picture]"), -8, -8);
    const [red, green] = reader.getImageData(0, 0, 1, 1).data;
    drawn.push({ revision: Number(stage.dataset.revision), red, green });
  }).observe(stage, { attributeFilter: ["data-revision"] });
  quibble.on("preview", ({ kind, revision, report }) => {
    globalThis.running = kind === "settled" ? undefined : revision;
    if (report) globalThis.buildCount = report.totalBuildCount;
  });
}`;

/** Works a launched app as a long day would, and throws if it ever shows a stale picture. */
export class Soak {
  private last: Drawn = { revision: 0, red: 0, green: 0 };
  private pictureCount = 0;

  private constructor(
    private readonly app: App,
    private readonly gauges: Gauges,
    private readonly page = app.page,
  ) {}

  static async *run(app: App, length: SoakLength): AsyncGenerator<Stage> {
    const { moveCount, rebuildCount, playbackSeconds, readingCount } = length;
    await app.page.getByTestId("picture").waitFor({ timeout: 180_000 });
    await app.page.getByRole("button", { name: "Pause time" }).click();
    const soak = new Soak(app, await Gauges.attach(app));
    await app.page.evaluate(WATCH_VIEWER);

    const sweepCount = moveCount / MOVES_PER_SWEEP;
    yield soak.stage(`${moveCount} slider moves`, sweepCount, readingCount, (index) =>
      soak.sweep(index % 2 ? -1 : 1),
    );
    yield soak.stage(`${rebuildCount} rebuilds`, rebuildCount, readingCount, (index) =>
      soak.rebuild((index + 1) / rebuildCount, index % 5 === 4),
    );
    yield soak.stage(`${playbackSeconds} s of playback`, readingCount, readingCount, () =>
      soak.play(playbackSeconds / readingCount),
    );
  }

  private async stage(
    name: string,
    stepCount: number,
    readingCount: number,
    step: (index: number) => Promise<void>,
  ): Promise<Stage> {
    const startMs = performance.now();
    const readings: Readings[] = [];
    this.pictureCount = 0;
    for (let index = 0; index < stepCount; index++) {
      await step(index);
      if ((index + 1) * readingCount < (readings.length + 1) * stepCount) continue;
      await this.rest();
      readings.push(await this.gauges.read());
    }
    expect(this.app.errors).toEqual([]);
    return { name, readings, pictureCount: this.pictureCount, seconds: (performance.now() - startMs) / 1000 };
  }

  /** Waits until half a second brings no picture and no news of a run. */
  private async rest(): Promise<void> {
    let before: string | undefined;
    const isStill = async (): Promise<boolean> => {
      const now = await this.page.evaluate<string>("[globalThis.running, drawn.length].join()");
      const isSame = now === before && now.startsWith(",");
      before = now;
      return isSame;
    };
    await expect.poll(isStill, { intervals: [500], timeout: 120_000 }).toBe(true);
  }

  /** Each picture since the last call must answer a later request, and not move a channel against `direction`. */
  private async checkOrder(channel: "red" | "green", direction: number): Promise<void> {
    for (const picture of await this.page.evaluate<Drawn[]>("drawn.splice(0)")) {
      const { last } = this;
      if (
        picture.revision <= last.revision ||
        (last.revision && direction * (picture[channel] - last[channel]) < 0)
      ) {
        throw new Error(`A stale picture, ${JSON.stringify(picture)}, replaced ${JSON.stringify(last)}.`);
      }
      this.last = picture;
      this.pictureCount++;
    }
  }

  private async expectPicture(channel: "red" | "green", direction: number, value: number): Promise<void> {
    const distance = async (): Promise<number> => {
      await this.checkOrder(channel, direction);
      return Math.abs(this.last[channel] - 255 * value);
    };
    const message = `the picture's ${channel} becomes ${value}`;
    await expect.poll(distance, { message, intervals: [20], timeout: 120_000 }).toBeLessThan(1);
  }

  private field(node: string, role: "spinbutton" | "textbox"): Locator {
    return this.page.locator(`[data-node=${node}]`).getByRole(role).first();
  }

  /** One drag, whose moves do not wait for their pictures. */
  private async sweep(direction: number): Promise<void> {
    const { mouse } = this.page;
    const slider = this.field("paint", "spinbutton");
    const { x, y, width, height } = (await slider.boundingBox()) as DOMRect;
    await mouse.move(x + width / 2, y + height / 2);
    await mouse.down();
    await mouse.move(x + width / 2 + direction * 60, y + height / 2, { steps: MOVES_PER_SWEEP });
    await mouse.up();
    await this.expectPicture("red", direction, Number(await slider.getAttribute("aria-valuenow")));
  }

  /** A number in a formula is part of its program. A step in time may overtake it while it builds. */
  private async rebuild(green: number, isOvertaken: boolean): Promise<void> {
    const buildCount = (): Promise<number> => this.page.evaluate<number>("globalThis.buildCount ?? 0");
    const before = await buildCount();
    // Typing would also add to Chromium's own undo list, which keeps a text node for each of its 1,000 steps.
    await this.field("formula", "textbox").evaluate((field: HTMLInputElement, text) => {
      field.focus();
      field.setRangeText(text, 0, field.value.length);
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }, green.toFixed(5));
    await this.page.keyboard.press("Enter");
    if (isOvertaken) await this.app.clickMenu("time.step");
    // A build counts only for a run that finishes.
    else await expect.poll(buildCount, { intervals: [20], timeout: 120_000 }).toBeGreaterThan(before);
    await this.expectPicture("green", 1, green);
  }

  private async play(seconds: number): Promise<void> {
    const before = this.pictureCount;
    await this.page.getByRole("button", { name: "Play time" }).click();
    await this.page.waitForTimeout(seconds * 1000);
    const shown = async (): Promise<number> => {
      await this.checkOrder("green", 1);
      return this.pictureCount - before;
    };
    await expect.poll(shown, { message: "frames are shown", timeout: 120_000 }).toBeGreaterThan(1);
    await this.page.getByRole("button", { name: "Pause time" }).click();
  }
}
