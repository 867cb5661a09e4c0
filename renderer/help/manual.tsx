import { ArrowLeft, List, Maximize2, Minimize2, Search, X } from "lucide-react";
import { Dialog } from "radix-ui";
import type { KeyboardEvent, ReactNode } from "react";
import { shortcutOf } from "../commands/shortcuts";
import { IconButton } from "../ui/button";
import { Contents, findInManual, Matches } from "./contents";
import { PAGES } from "./pages";
import { Reader } from "./reader";
import { closeHelp, goBack, showPlace, useHelp } from "./state";
import "./manual.css";

const setEnlarged = (isEnlarged: boolean): void => useHelp.setState({ isEnlarged });

function SearchField(): ReactNode {
  const query = useHelp((state) => state.query);
  const showBestMatch = ({ key }: KeyboardEvent): void => {
    const [best] = key === "Enter" ? findInManual(query) : [];
    if (best) showPlace({ page: best.page, heading: best.anchor });
  };
  return (
    <label className="manual-search">
      <Search aria-hidden />
      <input
        type="search"
        className="text-input"
        placeholder="Search the manual"
        aria-label="Search the manual"
        value={query}
        onChange={({ target }) => useHelp.setState({ query: target.value })}
        onKeyDown={showBestMatch}
      />
    </label>
  );
}

function Header(): ReactNode {
  const { isEnlarged, earlier } = useHelp();
  return (
    <header className="panel-header">
      <h2 className="eyebrow">Manual</h2>
      <IconButton small icon={ArrowLeft} label="Back" disabled={earlier.length === 0} onClick={goBack} />
      {!isEnlarged && <IconButton small icon={List} label="Contents" onClick={() => showPlace(undefined)} />}
      <SearchField />
      <IconButton
        small
        icon={isEnlarged ? Minimize2 : Maximize2}
        label={isEnlarged ? "Read beside the canvas" : "Enlarge the manual"}
        onClick={() => setEnlarged(!isEnlarged)}
      />
      <IconButton
        small
        icon={X}
        label="Close the manual"
        shortcut={shortcutOf("help.manual")}
        onClick={closeHelp}
      />
    </header>
  );
}

export default function Manual(): ReactNode {
  const { isEnlarged, visit, query } = useHelp();
  // Enlarged, the contents are always at the side.
  const page = visit.place?.page ?? (isEnlarged ? PAGES[0]?.page : undefined);
  const manual = (
    <aside className="manual" aria-label="Manual">
      <Header />
      <div className="manual-body">
        {isEnlarged && <Contents current={page} />}
        {query.trim() ? <Matches query={query.trim()} /> : <Reader page={page} />}
      </div>
    </aside>
  );
  if (!isEnlarged) return manual;
  return (
    <Dialog.Root open onOpenChange={setEnlarged}>
      <Dialog.Portal>
        <Dialog.Overlay className="scrim" />
        <Dialog.Content className="floating dialog manual-dialog" aria-describedby={undefined}>
          <Dialog.Title className="visually-hidden">Manual</Dialog.Title>
          {manual}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
