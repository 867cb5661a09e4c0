import { SearchAlert } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import type { NodeFigures } from "#shared/profiling/history";
import { helpOn } from "../canvas/help/help-card";
import { heatColor } from "../theme/colors";
import { useAnalyses } from "./analyses";
import { useFigures } from "./figures";
import { Change, formatPercent, formatRate, formatSpread, Sparkline } from "./parts";
import { useFreshness } from "./time-badge";
import "./on-canvas.css";

function FigureLine({ figures }: { figures: NodeFigures }): ReactNode {
  const pinned = useFigures((state) => state.pinned);
  return (
    <div className="poem-figures figures" data-freshness={useFreshness(figures)} data-testid="poem-figures">
      {pinned && <Change now={figures} before={pinned.byNode.get(figures.node)} />}
      <span>{formatPercent(figures.share)} of frame</span>
      <span>{formatRate(figures)} items/s</span>
      {formatSpread(figures) && <span>{formatSpread(figures)}</span>}
      {figures.samples.length > 1 && <Sparkline samples={figures.samples} />}
    </div>
  );
}

function PoemFigures({ path }: { path: string }): ReactNode {
  const figures = useFigures((state) => state.byNode.get(path));
  return figures && <FigureLine figures={figures} />;
}

/** What the profiler draws on a node. Each part follows its own store, so the node itself never renders again. */
export function NodeMarks({ path, isOpenPoem }: { path: string; isOpenPoem: boolean }): ReactNode {
  const cost = useAnalyses(({ explain }) =>
    explain?.stale ? undefined : explain?.result?.nodes.find(({ node }) => node === path),
  );
  const finding = useAnalyses(({ diagnose }) =>
    diagnose?.stale
      ? undefined
      : diagnose?.result?.findings.find(({ node }) => `${node}/`.startsWith(`${path}/`)),
  );
  return (
    <>
      {isOpenPoem && <PoemFigures path={path} />}
      {cost && !finding && (
        <div
          className="node-mark cost"
          style={{ "--mark": heatColor(cost.share), "--amount": cost.share } as CSSProperties}
        >
          <span className="node-tag figures" data-testid="cost-tag">
            about {Math.round(cost.share * 100)}% <small>± {Math.ceil(cost.noise * 100)}</small>
          </span>
        </div>
      )}
      {finding && (
        <div className="node-mark finding">
          <span
            className="node-tag"
            data-testid="finding-tag"
            {...helpOn("top", () => `${finding.message} ${finding.advice}`)}
          >
            <SearchAlert aria-hidden />
            {finding.tag}
          </span>
        </div>
      )}
    </>
  );
}
