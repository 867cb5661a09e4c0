// Renders the gallery's thumbnails: those of the examples named, or all. A whole run first renders the sample photo.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_TIMELINE, type GraphDocument } from "#shared/graph/schema";
import { setControls } from "../electron/cli/controls";
import { listExamples, thumbnailDirectory } from "../electron/host/documents/examples";
import { startTestEngine } from "../electron/host/engine/testing/engine";
import type { Picture } from "../electron/host/media/picture";
import { stillWriter } from "../electron/host/media/stills";
import { assetsDirectory } from "../electron/host/paths";
import { render, sketchNodes } from "../electron/host/pipeline/testing/graphs";
import type { RenderOptions } from "../electron/host/pipeline/types";

const WIDTH = 480;
/** Simulations start nearly empty, so they are shown this far in. */
const SIMULATED_SECONDS = 4;

const read = (name: string): GraphDocument =>
  JSON.parse(readFileSync(join(assetsDirectory, "examples", `${name}.qgraph`), "utf8"));

/** The document at twice a thumbnail's size, with a Resize before its viewer that averages it in linear light. */
function shrunk(document: GraphDocument): GraphDocument {
  const [id, viewer] = Object.entries(document.nodes).find(([, { type }]) => type === "@viewer") ?? [];
  const source = viewer?.wires?.picture;
  if (!id || !source) throw new Error(`${document.title} shows no picture.`);
  const added = sketchNodes({
    thumbnail: ["resize", "", { picture: `<${source.node}.${source.socket}`, width: WIDTH }],
    [id]: ["@viewer", "", { picture: "<thumbnail.picture" }],
  });
  const height = Math.round((2 * WIDTH * document.height) / document.width);
  return { ...document, width: 2 * WIDTH, height, nodes: { ...document.nodes, ...added } };
}

const engine = await startTestEngine();
const write = stillWriter({ quality: 82 });

async function save(path: string, document: GraphDocument, options: RenderOptions): Promise<void> {
  await write(path, (await render(engine, document, options)).picture as Picture);
  console.log(path);
}

const asked = process.argv.slice(2);
try {
  if (asked.length === 0) {
    const scene = setControls(read("still-life"), [["Smoothing", "3"]]);
    await save(join(assetsDirectory, "examples/photos/still-life.jpg"), scene, {
      size: { width: 1280, height: 720 },
    });
  }
  for (const name of asked.length > 0 ? asked : listExamples().map((example) => example.name)) {
    const document = read(name);
    // An example with no picture has a screenshot of its results instead.
    if (!Object.values(document.nodes).some(({ type }) => type === "@viewer")) continue;
    const isSimulation = Object.values(document.nodes).some(({ type }) => type === "@feedback");
    const frame = isSimulation
      ? SIMULATED_SECONDS * (document.timeline ?? DEFAULT_TIMELINE).framesPerSecond
      : 0;
    await save(join(thumbnailDirectory, `${name}.webp`), shrunk(document), {
      frames: { first: frame, last: frame },
    });
  }
} finally {
  await engine.dispose();
}
