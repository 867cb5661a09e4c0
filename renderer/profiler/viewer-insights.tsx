import { SearchAlert, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { Finding } from "#shared/protocol/analysis";
import { useResults, useRun } from "../preview/state";
import { useDocument } from "../state/document";
import { useProbe } from "../state/probe";
import { revealNode } from "../state/scope";
import { Button, IconButton } from "../ui/button";
import { diagnose } from "./actions";
import { dismiss, useAnalyses } from "./analyses";
import { Working } from "./parts";
import { ProbeCard } from "./probe-card";
import { type Symptom, symptomOf } from "./symptom";
import "./insights.css";

/** Results are looked at no more often than this, which also keeps the offer from flickering during a drag. */
const LOOK_INTERVAL_MS = 500;

const QUESTIONS: Record<Symptom | "empty", string> = {
  black: "Why is it black?",
  transparent: "Why is it empty?",
  empty: "Why is it empty?",
  uniform: "Why is it one colour?",
  "not-a-number": "Why is it not a number?",
};

function useSymptom(): Symptom | undefined {
  const [symptom, setSymptom] = useState<Symptom>();
  useEffect(() => {
    let timer: number | undefined;
    const lookSoon = (): void => {
      timer ??= window.setTimeout(() => {
        timer = undefined;
        const { view, outputs, probe } = useResults.getState();
        const found = symptomOf(view, outputs);
        // A probed value may well be the same everywhere.
        setSymptom(probe && found !== "not-a-number" ? undefined : found);
      }, LOOK_INTERVAL_MS);
    };
    lookSoon();
    const stop = useResults.subscribe(lookSoon);
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, []);
  return symptom;
}

function Offer(): ReactNode {
  const symptom = useSymptom();
  const outcome = useRun((state) => state.outcome);
  const hasNothing = useResults(({ view, outputs }) => !view && outputs.length === 0);
  // A new document has no picture either, and needs no diagnosis.
  const hasPoem = useDocument(({ document }) =>
    Object.values(document.nodes).some(({ parent }) => parent !== undefined),
  );
  const hasRun = outcome === "done" || outcome === "empty";
  const question = hasNothing ? hasPoem && QUESTIONS.empty : symptom && QUESTIONS[symptom];
  if (!hasRun || !question) return null;
  return (
    <Button small icon={SearchAlert} onClick={diagnose}>
      {question}
    </Button>
  );
}

function Cause({ finding: { node, message, advice } }: { finding: Finding }): ReactNode {
  return (
    <div className="cause selectable">
      <p>
        <strong>{message}</strong>
      </p>
      <p className="muted">
        {advice}{" "}
        {node !== undefined && (
          <button type="button" className="cause-link" onClick={() => revealNode(node)}>
            Show the node
          </button>
        )}
      </p>
    </div>
  );
}

function Causes(): ReactNode {
  const findings = useAnalyses((state) => state.diagnose?.result?.findings);
  return (
    <section className="insight" aria-label="Why it looks this way">
      <div className="insight-body" role="status">
        <Working kind="diagnose" />
        {findings?.map((finding) => (
          <Cause key={`${finding.code} ${finding.node}`} finding={finding} />
        ))}
        {findings?.length === 0 && (
          <p>
            <strong>Nothing looks wrong.</strong>{" "}
            <span className="muted">Every number is sound. Click a node's output to see what it gives.</span>
          </p>
        )}
      </div>
      <IconButton small icon={X} label="Close the explanation" onClick={() => dismiss("diagnose")} />
    </section>
  );
}

/** Over the viewer: the offer to explain a blank result, its answer, and a probe's histogram. */
export function ViewerInsights(): ReactNode {
  const probe = useProbe((state) => state.probe);
  const isDiagnosing = useAnalyses(({ diagnose: analysis }) => analysis !== undefined && !analysis.stale);
  return (
    <div className="viewer-insights">
      {isDiagnosing ? <Causes /> : <Offer />}
      {probe && <ProbeCard probe={probe} />}
    </div>
  );
}
