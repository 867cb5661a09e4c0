import uPlot from "uplot";
import type { ChartData } from "./chart-data";
import { optionsFor } from "./plot-options";

const PAGE = { width: 1920, height: 1080 };
const PLOT = { x: 60, y: 130, width: 1800, height: 900 };

/** A chart as a PNG file, dark on white whatever the theme, as a slide or a report wants it. */
export async function chartPicture(title: string, data: ChartData): Promise<Uint8Array> {
  const box = document.body.appendChild(document.createElement("div"));
  box.className = "plot on-paper";
  const { x, y, width, height } = PLOT;
  const plot = await new Promise<uPlot>((resolve) => {
    const options = { ...optionsFor(box, data, 28), width, height, hooks: { draw: [resolve] } };
    new uPlot(options, [data.x, data.y], box);
  });
  const page = new OffscreenCanvas(PAGE.width, PAGE.height);
  const context = page.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = "white";
  context.fillRect(0, 0, PAGE.width, PAGE.height);
  context.drawImage(plot.ctx.canvas, x, y, width, height);
  context.fillStyle = "black";
  context.font = `600 44px ${getComputedStyle(box).fontFamily}`;
  context.fillText(title, x, y - 40, width);
  plot.destroy();
  box.remove();
  return new Uint8Array(await (await page.convertToBlob()).arrayBuffer());
}
