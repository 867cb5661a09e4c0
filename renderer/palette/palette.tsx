import { ChevronRight, Search, Trash2 } from "lucide-react";
import { type KeyboardEvent, memo, type ReactNode, useMemo, useState } from "react";
import type { NodeDefinition } from "#shared/library/types";
import { addInView } from "../canvas/add-node";
import { dragNewNode } from "../canvas/gestures/drag-new-node";
import { forgetGroup } from "../canvas/groups";
import { helpOn } from "../canvas/help/help-card";
import { NodeHelp } from "../canvas/help/help-text";
import { CommandButton } from "../commands/command-button";
import { useLibrary } from "../state/library";
import { useScope } from "../state/scope";
import { IconButton } from "../ui/button";
import { categoriesOf, createSearch } from "./catalogue";
import { NodeIcon } from "./node-icon";
import "./palette.css";

const OPEN_AT_FIRST = 2;

const Entry = memo(function Entry({ definition }: { definition: NodeDefinition }): ReactNode {
  const { type, kind, label } = definition;
  const isOwnGroup = useLibrary(({ base }) => kind === "group" && !base.definitions.has(type));
  return (
    <li className="palette-row">
      <button
        type="button"
        className="palette-entry"
        tabIndex={-1}
        {...helpOn("right", () => <NodeHelp definition={definition} />)}
        onPointerDown={({ nativeEvent }) => dragNewNode(nativeEvent, definition)}
        // A click by pointer is the end of the press above; this is the keyboard's.
        onClick={({ detail }) => detail === 0 && addInView(type)}
      >
        <NodeIcon definition={definition} />
        <span className="truncate">{label}</span>
      </button>
      {isOwnGroup && (
        <IconButton
          small
          icon={Trash2}
          tabIndex={-1}
          label={`Remove ${label} from this graph`}
          onClick={() => forgetGroup(type, "Remove group")}
        />
      )}
    </li>
  );
});

function Entries({ definitions }: { definitions: NodeDefinition[] }): ReactNode {
  return (
    <ul>
      {definitions.map((definition) => (
        <Entry key={definition.type} definition={definition} />
      ))}
    </ul>
  );
}

/** The arrow keys walk the list, so that Tab passes the palette in two presses. */
function walk(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input, button")];
  stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
}

export function Palette(): ReactNode {
  const library = useLibrary((state) => state.library);
  const categories = useMemo(() => categoriesOf(library), [library]);
  const search = useMemo(
    () => createSearch(categories.flatMap(({ definitions }) => definitions)),
    [categories],
  );
  const [query, setQuery] = useState("");
  const [opened, setOpened] = useState<Record<string, boolean>>({});
  // A search has done its work once a node has been added.
  const nodeCount = useScope(({ scope }) => Object.keys(scope.nodes).length);
  const [countAtSearch, setCountAtSearch] = useState(nodeCount);
  if (nodeCount !== countAtSearch) {
    setCountAtSearch(nodeCount);
    if (nodeCount > countAtSearch) setQuery("");
  }
  const found = query.trim() ? search(query) : undefined;

  return (
    <nav className="palette" aria-label="Palette" onKeyDown={walk}>
      <label className="palette-search">
        <Search aria-hidden />
        <input
          type="search"
          className="text-input"
          aria-label="Search nodes"
          placeholder="Search nodes"
          spellCheck={false}
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onFocus={(event) => event.target.select()}
          onKeyDown={({ key }) => key === "Enter" && found?.[0] && addInView(found[0].type)}
        />
      </label>
      <div className="palette-list">
        {found && <Entries definitions={found} />}
        {found?.length === 0 && (
          <p className="palette-none">Nothing matches. Try what it should do, such as “twist” or “blend”.</p>
        )}
        {!found &&
          categories.map(({ name, definitions }, index) => {
            const open = opened[name] ?? index < OPEN_AT_FIRST;
            return (
              <div key={name}>
                <button
                  type="button"
                  className="palette-category"
                  tabIndex={index === 0 ? 0 : -1}
                  aria-expanded={open}
                  onClick={() => setOpened({ ...opened, [name]: !open })}
                >
                  <ChevronRight aria-hidden />
                  <span className="truncate">{name}</span>
                  <span className="palette-count" aria-hidden>
                    {definitions.length}
                  </span>
                </button>
                {open && <Entries definitions={definitions} />}
              </div>
            );
          })}
      </div>
      <div className="palette-foot">
        {(["verse", "stanza"] as const).map((kind) => (
          <CommandButton key={kind} small command={`node.new-${kind}`} label={`Write a ${kind} of your own`}>
            New {kind}
          </CommandButton>
        ))}
      </div>
    </nav>
  );
}
