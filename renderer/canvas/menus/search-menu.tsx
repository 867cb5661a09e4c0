import { Command } from "cmdk";
import { type ReactNode, useMemo, useState } from "react";
import { acceptsWire } from "#shared/graph/edits/can-connect";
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

/** Search-to-add. For a loose wire or a splice it offers only the nodes that fit. */
export function SearchMenu({ search }: { search: Search }): ReactNode {
  const scope = useScope((state) => state.scope);
  const [query, setQuery] = useState("");
  const [highlighted, setHighlighted] = useState("");
  const { connect, splice } = search;
  const offered = useMemo(
    () =>
      categoriesOf(scope.library)
        .flatMap(({ definitions }) => definitions)
        .filter(
          (each) =>
            (!connect || acceptsWire(scope, connect, each)) && (!splice || fitsWire(scope, splice, each)),
        ),
    [scope, connect, splice],
  );
  const find = useMemo(() => createSearch(offered), [offered]);
  const found = useMemo(() => (query.trim() ? find(query) : offered), [query, find, offered]);
  const help = found.find(({ type }) => type === highlighted)?.help;
  return (
    <Picker
      at={clientPosition(search.at)}
      label={connect || splice ? "Add a node that fits this wire" : "Add a node"}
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
