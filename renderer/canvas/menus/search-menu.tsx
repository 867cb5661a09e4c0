import { Command } from "cmdk";
import { type ReactNode, useMemo, useState } from "react";
import { acceptsWire } from "#shared/graph/edits/can-connect";
import { inputOf, outputOf, type Scope } from "#shared/graph/shape";
import type { NodeDefinition } from "#shared/library/types";
import { categoriesOf, createSearch } from "../../palette/catalogue";
import { NodeIcon } from "../../palette/node-icon";
import { useScope } from "../../state/scope";
import { addAt } from "../add-node";
import { type Search, useCanvas } from "../canvas-state";
import { fitsWire } from "../gestures/drag-new-node";
import { clientPosition, focusCanvas } from "../viewport";
import { Picker } from "./picker";

function close(): void {
  useCanvas.setState({ search: undefined });
  focusCanvas();
}

/** The nodes that fit. Those made for the wire's type come before those that take it as a setting or convert it. */
function offeredFor(scope: Scope, { connect, splice }: Search): NodeDefinition[] {
  const all = categoriesOf(scope.library).flatMap(({ definitions }) => definitions);
  const spliced = splice && scope.nodes[splice.node]?.wires?.[splice.socket];
  const end = spliced ? { ...spliced, side: "output" as const } : connect;
  if (!end) return all;
  const type = (end.side === "output" ? outputOf : inputOf)(scope, end)?.type;
  const isMadeFor = ({ inputs, outputs }: NodeDefinition): number => {
    const sockets = end.side === "output" ? inputs : outputs;
    return Number(
      sockets[0]?.type === type || sockets.some((socket) => socket.implicit && socket.type === type),
    );
  };
  return all
    .filter((each) => (splice ? fitsWire(scope, splice, each) : acceptsWire(scope, end, each)))
    .sort((a, b) => isMadeFor(b) - isMadeFor(a));
}

/** Search-to-add. For a loose wire or a splice it offers only the nodes that fit. */
export function SearchMenu({ search }: { search: Search }): ReactNode {
  const scope = useScope((state) => state.scope);
  const [query, setQuery] = useState("");
  const [highlighted, setHighlighted] = useState("");
  const offered = useMemo(() => offeredFor(scope, search), [scope, search]);
  const find = useMemo(() => createSearch(offered), [offered]);
  const found = useMemo(() => (query.trim() ? find(query) : offered), [query, find, offered]);
  const help = found.find(({ type }) => type === highlighted)?.help;
  return (
    <Picker
      at={clientPosition(search.at)}
      label={search.connect || search.splice ? "Add a node that fits this wire" : "Add a node"}
      query={query}
      onQueryChange={setQuery}
      highlighted={highlighted}
      onHighlight={setHighlighted}
      onClose={close}
      footer={help && <p>{help}</p>}
    >
      {found.map((definition) => (
        <Command.Item
          key={definition.type}
          value={definition.type}
          className="menu-item"
          onSelect={() => {
            close();
            addAt(definition.type, search);
          }}
        >
          <NodeIcon definition={definition} />
          <span className="truncate">{definition.label}</span>
          <span className="picker-detail">{definition.category}</span>
        </Command.Item>
      ))}
    </Picker>
  );
}
