import { CircleAlert, Shuffle } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { sameResults } from "#shared/graph/edits/same-results";
import { varyDocument } from "#shared/graph/edits/variations";
import type { GraphDocument } from "#shared/graph/schema";
import type { Outcome, Picture } from "#shared/protocol/bridge";
import { fitScale, scaleSize } from "../preview/sizes";
import { currentTraits } from "../preview/traits";
import { chosenDeviceId } from "../state/devices";
import { apply, currentDocument } from "../state/document";
import { closeDialog } from "../state/layout";
import { useLibrary } from "../state/library";
import { usePlayback } from "../state/playback";
import { cue } from "../time/player";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { PixelCanvas } from "../ui/pixel-canvas";
import { Segmented } from "../ui/segmented";
import "./variations.css";

const TILE_COUNT = 9;
const TILE_SIZE = { width: 288, height: 162 };
/** Each tile of a simulation runs it from the start. */
const SIMULATION_STEPS = 40;
const AMOUNTS = { "0.12": "Slight", "0.35": "Bold", "0.9": "Wild" };

type Tile = Outcome<{ picture: Picture }>;

/** Draws the documents one after another, and gives up when they are replaced. */
function useTiles(documents: readonly GraphDocument[]): readonly Tile[] {
  const [drawn, setDrawn] = useState({ documents, tiles: [] as Tile[] });
  useEffect(() => {
    let isWanted = true;
    const draw = async (): Promise<void> => {
      const frame = currentTraits().simulation ? SIMULATION_STEPS : usePlayback.getState().frame;
      let tiles: Tile[] = [];
      for (const document of documents) {
        const size = scaleSize(document, fitScale(document, TILE_SIZE) * devicePixelRatio);
        const frames = { first: frame, last: frame };
        tiles = [
          ...tiles,
          await window.quibble.renderPicture({ document, size, frames, deviceId: chosenDeviceId() }),
        ];
        if (!isWanted) return;
        setDrawn({ documents, tiles });
      }
    };
    usePlayback.setState({ playing: false });
    void draw();
    return () => {
      isWanted = false;
    };
  }, [documents]);
  return drawn.documents === documents ? drawn.tiles : [];
}

function TileFace({ tile }: { tile: Tile | undefined }): ReactNode {
  if (tile?.status === "failed") return <CircleAlert aria-hidden />;
  if (tile?.status !== "done") return null;
  const { bytes, width, height } = tile.picture;
  return <PixelCanvas pixels={bytes} width={width} height={height} />;
}

function pick(document: GraphDocument): void {
  apply(() => ({ ok: true, document, created: [], notices: [] }), "Variation");
  if (currentTraits().simulation) cue();
  closeDialog();
}

export function VariationsDialog(): ReactNode {
  const [amount, setAmount] = useState<keyof typeof AMOUNTS>("0.35");
  const [seed, setSeed] = useState(() => Math.floor(Math.random() * 1e9));
  const documents = useMemo(() => {
    const document = currentDocument();
    const { base } = useLibrary.getState();
    const varied = Array.from({ length: TILE_COUNT }, (_, index) =>
      varyDocument(base, document, Number(amount), seed + index),
    );
    return varied.every((each) => sameResults(each, document)) ? [] : varied;
  }, [amount, seed]);
  const tiles = useTiles(documents);

  const footer = (
    <>
      <Segmented<keyof typeof AMOUNTS>
        label="How much to change"
        value={amount}
        choices={AMOUNTS}
        onChange={setAmount}
      />
      <span className="spacer" />
      <Button variant="primary" icon={Shuffle} onClick={() => setSeed(seed + TILE_COUNT)}>
        Try others
      </Button>
    </>
  );
  return (
    <Dialog
      title="Variations"
      description="Your picture with its controls and seeds changed at random. Click one to keep it."
      className="variations-dialog"
      footer={documents.length > 0 && footer}
      onClose={closeDialog}
    >
      {documents.length === 0 && (
        <p>
          There is nothing to vary yet. Select a node, and pin one of its values in the inspector to make it a
          control.
        </p>
      )}
      <div className="variations-grid">
        {documents.map((document, index) => {
          const tile = tiles[index];
          return (
            <button
              key={index}
              type="button"
              aria-label={`Variation ${index + 1}`}
              title={tile?.status === "failed" ? tile.message : undefined}
              disabled={tile?.status !== "done"}
              onClick={() => pick(document)}
            >
              <span className="thumbnail">
                <TileFace tile={tile} />
              </span>
            </button>
          );
        })}
      </div>
    </Dialog>
  );
}
