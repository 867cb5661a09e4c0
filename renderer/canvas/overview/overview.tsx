import { ViewportPortal } from "@xyflow/react";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import type { Rectangle } from "#shared/graph/edits/layout";
import { useDiagnostics } from "../../state/diagnostics";
import { nodePath } from "../../state/scope";
import { useSelection } from "../../state/selection";
import { useTheme } from "../../theme/theme";
import { useCanvas } from "../canvas-state";
import { encloses, grown } from "../scene/geometry";
import type { Scene } from "../scene/scene";
import { useView, visibleRect } from "../viewport";
import { type Painting, paintScene } from "./paint-scene";

interface Sheet {
  area: Rectangle;
  zoom: number;
}

const MARGIN_PIXELS = 200;
const SETTLE_MS = 120;

function sheetFor(marginPixels: number): Sheet {
  const { zoom } = useView.getState();
  return { area: grown(visibleRect(), marginPixels / zoom), zoom };
}

/** A painted sheet is larger than the view and moves with it; it is replaced when it runs out or a zoom ends. */
function useSheet(): Sheet {
  const [sheet, setSheet] = useState(() => sheetFor(MARGIN_PIXELS));
  useEffect(() => {
    let timer: number | undefined;
    const renew = (): void => setSheet(sheetFor(MARGIN_PIXELS));
    const stop = useView.subscribe((view) => {
      clearTimeout(timer);
      if (!encloses(sheet.area, visibleRect(view))) renew();
      else if (view.zoom !== sheet.zoom) timer = window.setTimeout(renew, SETTLE_MS);
    });
    return () => {
      clearTimeout(timer);
      stop();
    };
  }, [sheet]);
  return sheet;
}

function Layer({
  sheet,
  paint,
}: {
  sheet: Sheet;
  paint: (canvas: HTMLCanvasElement | null) => void;
}): ReactNode {
  const { x, y, width, height } = sheet.area;
  // Sized in its own pixels and scaled, since layout cannot hold a far view's size in canvas units exactly.
  const transform = `translate(${x}px, ${y}px) scale(${1 / sheet.zoom})`;
  return (
    <canvas
      ref={paint}
      className="overview"
      style={{ width: width * sheet.zoom, height: height * sheet.zoom, transform }}
    />
  );
}

/** What is being dragged has a layer of its own, so the rest is not painted again for each move. */
function DraggedLayer({ scene, ids }: { scene: Scene; ids: ReadonlySet<string> }): ReactNode {
  const delta = useCanvas((state) => state.drag?.delta);
  const target = useCanvas((state) => state.dropPlace?.parent);
  const sheet = sheetFor(0);
  const painting: Painting = {
    ...sheet,
    nodes: [...scene.nodes.values()].filter(({ id }) => ids.has(id)),
    wires: [...scene.wires.values()].filter(({ start, end }) => ids.has(start.node) || ids.has(end.node)),
    shiftOf: (id) => (ids.has(id) ? delta : undefined),
    outlineOf: () => "var(--accent)",
  };
  const box = scene.nodes.get(target ?? "")?.box;
  return (
    <>
      {box && (
        <div
          className="selection-box"
          style={{
            left: box.x,
            top: box.y,
            width: box.width,
            height: box.height,
            borderWidth: 1 / sheet.zoom,
          }}
        />
      )}
      <Layer sheet={sheet} paint={(canvas) => void (canvas && paintScene(canvas, painting))} />
    </>
  );
}

/** The scene as one picture, for views too crowded to give each node its elements. */
export function Overview({ scene }: { scene: Scene }): ReactNode {
  const sheet = useSheet();
  const dragged = useCanvas((state) => state.drag?.ids);
  const selection = useSelection((state) => state.ids);
  const problems = useDiagnostics((state) => state.byNode);
  const theme = useTheme((state) => state.theme);
  const paint = useCallback(
    (canvas: HTMLCanvasElement | null): void => {
      if (!canvas) return;
      const selected = new Set(selection);
      const rests = (id: string): boolean => !dragged?.has(id);
      paintScene(canvas, {
        ...sheet,
        nodes: [...scene.nodes.values()].filter(({ id }) => rests(id)),
        wires: [...scene.wires.values()].filter(({ start, end }) => rests(start.node) && rests(end.node)),
        outlineOf: (id) => {
          if (selected.has(id)) return "var(--accent)";
          return problems.get(nodePath(id))?.some(({ severity }) => severity === "error")
            ? "var(--danger)"
            : undefined;
        },
      });
    },
    [scene, sheet, dragged, selection, problems],
  );
  return (
    <ViewportPortal>
      <Layer key={theme} sheet={sheet} paint={paint} />
      {dragged && <DraggedLayer scene={scene} ids={dragged} />}
    </ViewportPortal>
  );
}
