import clsx from "clsx";
import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Diagnostic } from "#shared/scribble/types";
import { runCommand } from "../../commands/registry";
import { useCanvas } from "../canvas-state";
import { helpOn } from "../help/help-card";
import type { NodeView } from "../scene/scene";
import { selectNodes } from "../selection";

/** An effect's turn in its frame. It opens the node's menu, which can change it. */
export function TurnBadge({ view }: { view: NodeView }): ReactNode {
  if (!view.turn) return null;
  const sentence = `Runs ${view.turn.index + 1} of ${view.turn.count}`;
  return (
    <button
      type="button"
      className="turn-badge figures"
      aria-label={sentence}
      aria-haspopup="menu"
      onClick={({ currentTarget }) => {
        const { left, bottom } = currentTarget.getBoundingClientRect();
        selectNodes([view.id]);
        useCanvas.setState({ menu: { at: { x: left, y: bottom }, hit: { kind: "turn" } } });
      }}
      {...helpOn(
        "top",
        () => `${sentence} among the steps in this frame that draw or store. Click to change.`,
      )}
    >
      {view.turn.index + 1}
    </button>
  );
}

export function worstOf(diagnostics: readonly Diagnostic[]): Diagnostic | undefined {
  return diagnostics.find(({ severity }) => severity === "error") ?? diagnostics[0];
}

export function ProblemBadge({ diagnostics }: { diagnostics: readonly Diagnostic[] }): ReactNode {
  const worst = worstOf(diagnostics);
  if (!worst) return null;
  const Icon = worst.severity === "error" ? CircleAlert : TriangleAlert;
  const texts = [...new Set(diagnostics.map(({ message, hint = "" }) => `${message} ${hint}`))];
  return (
    <button
      type="button"
      className={clsx("problem-badge", worst.severity)}
      aria-label={`${worst.severity}: ${worst.message}`}
      onClick={() => runCommand("view.problems")}
      {...helpOn("top", () => texts.slice(0, 4).map((text) => <p key={text}>{text}</p>))}
    >
      <Icon aria-hidden />
    </button>
  );
}
