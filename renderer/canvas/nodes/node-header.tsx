import { ChevronDown, Layers, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { poemOf, wiresOf } from "#shared/graph/checks/structure";
import { remember } from "#shared/graph/checks/traversal";
import { isHost } from "#shared/graph/checks/wire-rules";
import { addCarried, addSlot } from "#shared/graph/edits/frame-sockets";
import { isAutomatic } from "#shared/graph/edits/frames";
import { DOMAIN_SOCKET } from "#shared/graph/edits/node-size";
import { renameNode, setCollapsed } from "#shared/graph/edits/properties";
import { outputOf, type Scope } from "#shared/graph/shape";
import { DOMAINS } from "#shared/library/host-nodes";
import type { Diagnostic } from "#shared/scribble/types";
import { DraftInput } from "../../fields/draft-input";
import { TimeBadge } from "../../profiler/time-badge";
import { apply, type Edit } from "../../state/document";
import { useScope } from "../../state/scope";
import { useCanvas } from "../canvas-state";
import { enterGroup } from "../groups";
import { helpOn } from "../help/help-card";
import { KINDS, NodeHelp } from "../help/help-text";
import type { NodeView } from "../scene/scene";
import { focusCanvas } from "../viewport";
import { ProblemBadge, TurnBadge } from "./badges";
import { InputField } from "./port-row";

export function stopEditing(refocus: boolean): void {
  useCanvas.setState({ editing: undefined });
  if (refocus) focusCanvas();
}

function helpFor({ definition, node }: NodeView): ReactNode {
  if (definition) return <NodeHelp definition={definition} />;
  return `Your library has no node called “${node.type}”. Its values and wires are kept, and it works again once that node is there.`;
}

function Title({ view }: { view: NodeView }): ReactNode {
  const { id, label, node, definition, open } = view;
  const renaming = useCanvas((state) => state.editing === id && node.type !== "@note");
  if (renaming) {
    return (
      <DraftInput
        autoFocus
        aria-label="Name"
        text={label}
        onFocus={(event) => event.target.select()}
        onCommit={(name) => apply((target) => renameNode(target, id, name), "Rename")}
        onDone={stopEditing}
      />
    );
  }
  const kind = definition ? open && KINDS[definition.kind].name : "Missing";
  return (
    <span className="node-title" {...helpOn("top", () => helpFor(view))}>
      <span className="truncate">{label}</span>
      {node.bypassed ? <small>Bypassed</small> : kind && kind !== label && <small>{kind}</small>}
    </span>
  );
}

function AddButton({ noun, help, edit }: { noun: string; help: string; edit: Edit }): ReactNode {
  const label = `Add ${noun.toLowerCase()}`;
  return (
    <button
      type="button"
      className="node-button"
      aria-label={label}
      onClick={() => apply(edit, label)}
      {...helpOn("top", () => help)}
    >
      <Plus aria-hidden />
      {noun}
    </button>
  );
}

const FOLLOWS_INPUT = DOMAINS.indexOf("input");

/** A poem that follows its input but has none runs over the picture, and says so. */
const UNFED_DOMAIN_SOCKET = {
  ...DOMAIN_SOCKET,
  options: DOMAIN_SOCKET.options?.with(FOLLOWS_INPUT, "Pixel (auto)"),
};

const fedPoems = remember((scope: Scope): ReadonlySet<string | undefined> => {
  const entering = wiresOf(scope).filter(({ from, to }) => {
    const output = outputOf(scope, from);
    return output && !isHost(output) && poemOf(scope, from.node) !== poemOf(scope, to.node);
  });
  return new Set(entering.map(({ to }) => poemOf(scope, to.node)));
});

function DomainMenu({ view }: { view: NodeView }): ReactNode {
  const isUnfed = useScope(({ scope }) => isAutomatic(view.node) && !fedPoems(scope).has(view.id));
  return (
    <span className="node-domain">
      <InputField labelled view={view} socket={isUnfed ? UNFED_DOMAIN_SOCKET : DOMAIN_SOCKET} />
    </span>
  );
}

function FrameTools({ view }: { view: NodeView }): ReactNode {
  const { id, definition } = view;
  const slot =
    definition?.slots && "repeatable" in definition.slots ? definition.slots.repeatable : undefined;
  return (
    <>
      {definition?.type === "@poem" && <DomainMenu view={view} />}
      {definition?.carries && (
        <AddButton
          noun="Value"
          help={
            definition.carries === "loop"
              ? "Carries one more value from step to step."
              : "Hands back one more value."
          }
          edit={(target) => addCarried(target, id)}
        />
      )}
      {slot && (
        <AddButton
          noun={slot}
          help={`Adds another ${slot.toLowerCase()}.`}
          edit={(target) => addSlot(target, id)}
        />
      )}
    </>
  );
}

interface NodeHeaderProps {
  view: NodeView;
  path: string;
  diagnostics: readonly Diagnostic[];
}

export function NodeHeader({ view, path, diagnostics }: NodeHeaderProps): ReactNode {
  const { id, node, label, definition, open } = view;
  return (
    <div className="node-header nopan">
      <button
        type="button"
        className="node-fold"
        tabIndex={-1}
        aria-label={`${node.collapsed ? "Expand" : "Collapse"} ${label}`}
        onClick={() => apply((target) => setCollapsed(target, [id], !node.collapsed), "Collapse")}
      >
        <ChevronDown aria-hidden />
      </button>
      <Title view={view} />
      {open && <FrameTools view={view} />}
      <TurnBadge view={view} />
      <TimeBadge path={path} />
      <ProblemBadge diagnostics={diagnostics} />
      {definition?.kind === "group" && (
        <button
          type="button"
          className="node-button"
          aria-label={`Open ${label}`}
          onClick={() => enterGroup(id)}
          {...helpOn("top", () => "Look inside this group.")}
        >
          <Layers aria-hidden />
        </button>
      )}
    </div>
  );
}
