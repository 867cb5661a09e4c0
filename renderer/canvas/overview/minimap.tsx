import { memo, type PointerEvent, type ReactNode, useEffect, useRef } from "react";
import type { Rectangle } from "#shared/graph/edits/layout";
import { fractionIn, trackPointer } from "../../fields/track-pointer";
import { useSettings } from "../../state/settings";
import { useTheme } from "../../theme/theme";
import { centreOf, encloses, grown } from "../scene/geometry";
import type { Scene } from "../scene/scene";
import { centreOn, useView, visibleRect } from "../viewport";
import { paintScene } from "./paint-scene";

const SIZE = { width: 136, height: 84 };
const SLACK_PIXELS = 150;
const REPAINT_DELAY_MS = 80;

function ViewFrame({ area, zoom }: { area: Rectangle; zoom: number }): ReactNode {
  const { x, y, width, height } = visibleRect(useView());
  const transform = `translate(${(x - area.x) * zoom}px, ${(y - area.y) * zoom}px)`;
  return (
    <div
      className="minimap-view"
      style={{ transform, width: Math.round(width * zoom), height: Math.round(height * zoom) }}
    />
  );
}

function Chart({ scene }: { scene: Scene }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const zoom = 0.9 * Math.min(SIZE.width / scene.bounds.width, SIZE.height / scene.bounds.height);
  const centre = centreOf(scene.bounds);
  const [width, height] = [SIZE.width / zoom, SIZE.height / zoom];
  const area = { x: centre.x - width / 2, y: centre.y - height / 2, width, height };

  // Delayed, so that the many scenes of a slider's drag paint it once.
  useEffect(() => {
    const paint = (): void =>
      void (
        canvas.current && paintScene(canvas.current, { nodes: scene.nodes.values(), wires: [], area, zoom })
      );
    const timer = setTimeout(paint, REPAINT_DELAY_MS);
    return () => clearTimeout(timer);
  });

  const press = ({ nativeEvent, currentTarget }: PointerEvent): void => {
    const goTo = (event: MouseEvent): void => {
      const [across, down] = fractionIn(currentTarget, event);
      centreOn({ x: area.x + across * width, y: area.y + down * height });
    };
    goTo(nativeEvent);
    trackPointer(nativeEvent, { onMove: goTo, onEnd: () => {} });
  };

  return (
    <div className="minimap" role="img" aria-label="Minimap" style={SIZE} onPointerDown={press}>
      <canvas ref={canvas} style={SIZE} />
      <ViewFrame area={area} zoom={zoom} />
    </div>
  );
}

/** It stays out of the way while all or nearly all of the graph is in view. */
export const Minimap = memo(function Minimap({ scene }: { scene: Scene }): ReactNode {
  const wanted = useSettings((state) => state.layout.minimap !== false);
  const needed = useView(
    (view) =>
      scene.nodes.size > 0 && !encloses(grown(visibleRect(view), SLACK_PIXELS / view.zoom), scene.bounds),
  );
  const theme = useTheme((state) => state.theme);
  return wanted && needed && <Chart key={theme} scene={scene} />;
});
