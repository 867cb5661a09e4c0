import { Combine, Copy, Group, LayoutDashboard, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { CommandButton } from "../commands/command-button";
import { useDocument } from "../state/document";
import { useScope } from "../state/scope";
import { useSelection } from "../state/selection";
import { DocumentInspector } from "./document-inspector";
import { GroupInspector } from "./group-inspector";
import { NodeInspector } from "./node-inspector";
import { Section } from "./section";
import "./inspector.css";

const SELECTION_COMMANDS = [
  ["node.group", Group, "Group"],
  ["node.fuse", Combine, "Fuse"],
  ["node.tidy", LayoutDashboard, "Tidy"],
  ["edit.duplicate", Copy, "Duplicate"],
  ["edit.delete", Trash2, "Delete"],
] as const;

function SeveralNodes({ count }: { count: number }): ReactNode {
  return (
    <Section title={`${count} nodes selected`}>
      <div className="row selection-commands">
        {SELECTION_COMMANDS.map(([command, icon, name]) => (
          <CommandButton key={command} small variant="outline" command={command} icon={icon}>
            {name}
          </CommandButton>
        ))}
      </div>
    </Section>
  );
}

function Subject(): ReactNode {
  const scope = useScope((state) => state.scope);
  const ids = useSelection((state) => state.ids);
  const [id = ""] = ids;
  const node = scope.nodes[id];
  if (ids.length > 1) return <SeveralNodes count={ids.length} />;
  if (node && !node.type.startsWith("@group-"))
    return <NodeInspector key={id} id={id} node={node} scope={scope} />;
  return scope.group ? <GroupInspector group={scope.group} /> : <DocumentInspector />;
}

export function Inspector(): ReactNode {
  const opening = useDocument((state) => state.opening);
  return (
    <section key={opening} className="inspector" aria-label="Inspector">
      <h2 className="visually-hidden">Inspector</h2>
      <Subject />
    </section>
  );
}
