import type { ReactNode } from "react";
import { describeNode } from "../state/scope";
import { useSelection } from "../state/selection";
import { Button } from "../ui/button";
import { poemInQuestion } from "./actions";
import { dismiss, useAnalyses } from "./analyses";
import { useFigures } from "./figures";
import { Working } from "./parts";

interface AnalysisViewProps {
  kind: "explain" | "tune";
  /** What it will do, shown until it has. */
  promise: string;
  /** The button's words, before the poem's name. */
  verb: string;
  start(poem: string | undefined): unknown;
  /** The result in a sentence. */
  summary?: ReactNode;
  children: ReactNode;
}

/** The way to start an analysis of one poem, then its progress, then its result. */
export function AnalysisView({
  kind,
  promise,
  verb,
  start,
  summary,
  children,
}: AnalysisViewProps): ReactNode {
  const analysis = useAnalyses((state) => state[kind]);
  useSelection((state) => state.ids);
  const poem = useFigures(() => poemInQuestion());
  if (analysis?.result) {
    return (
      <>
        <div className="analysis-summary">
          <p role="status">
            {summary} {analysis.stale && <em className="muted">The graph has changed since.</em>}
          </p>
          <Button small onClick={() => start(analysis.poem)}>
            Again
          </Button>
          <Button small onClick={() => dismiss(kind)}>
            Clear
          </Button>
        </div>
        {children}
      </>
    );
  }
  return (
    <div className="analysis-start">
      <p className="muted">{promise}</p>
      <Working kind={kind} />
      {!analysis?.progress && poem !== undefined && (
        <Button small variant="primary" onClick={() => start(poem)}>
          {verb} {describeNode(poem)}
        </Button>
      )}
    </div>
  );
}
