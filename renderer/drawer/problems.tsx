import { CircleAlert, TriangleAlert } from "lucide-react";
import { basename } from "pathe";
import type { ReactNode } from "react";
import type { Diagnostic } from "#shared/scribble/types";
import { useDiagnostics } from "../state/diagnostics";
import { describeNode, revealNode } from "../state/scope";
import "./problems.css";

function Problem({ diagnostic, linked }: { diagnostic: Diagnostic; linked: boolean }): ReactNode {
  const { severity, message, hint, node, location, quote, log } = diagnostic;
  const Icon = severity === "error" ? CircleAlert : TriangleAlert;
  const words = (
    <>
      <Icon aria-label={severity} role="img" />
      <span className="problem-text">
        {message} {hint && <span className="muted">{hint}</span>}
      </span>
    </>
  );
  return (
    <li className="problem" data-severity={severity}>
      {linked && node ? (
        <button type="button" className="problem-line" onClick={() => revealNode(node)}>
          {words}
          <span className="problem-node truncate">{describeNode(node)}</span>
        </button>
      ) : (
        <div className="problem-line selectable">{words}</div>
      )}
      {location && quote && (
        <pre className="selectable">
          <span className="muted">
            {basename(location.file)}:{location.line}
          </span>{" "}
          {quote.trim()}
        </pre>
      )}
      {log && (
        <details>
          <summary>The driver's log</summary>
          <pre className="selectable">{log}</pre>
        </details>
      )}
    </li>
  );
}

interface ProblemListProps {
  diagnostics: readonly Diagnostic[];
  /** A click on one shows its node. */
  linked?: boolean;
}

export function ProblemList({ diagnostics, linked = false }: ProblemListProps): ReactNode {
  const errorsFirst = diagnostics.toSorted((a, b) => a.severity.localeCompare(b.severity));
  return (
    <ul className="problems">
      {errorsFirst.map((diagnostic, index) => (
        <Problem key={index} diagnostic={diagnostic} linked={linked} />
      ))}
    </ul>
  );
}

export function Problems(): ReactNode {
  const all = useDiagnostics((state) => state.all);
  return all.length > 0 ? (
    <ProblemList diagnostics={all} linked />
  ) : (
    <p className="panel-note">No problems.</p>
  );
}
