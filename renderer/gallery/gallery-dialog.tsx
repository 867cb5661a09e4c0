import { FilePlus, FileText, FolderOpen, Image } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ExampleInfo, Outcome } from "#shared/protocol/bridge";
import { openWith } from "../files/documents";
import { closeDialog } from "../state/layout";
import { useSession } from "../state/session";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Segmented } from "../ui/segmented";
import { topicsOf } from "./topics";
import "./gallery.css";

const RECENT_COUNT = 4;
const ALL = "All";

function pick(call: Promise<Outcome>): void {
  closeDialog();
  void openWith(call);
}

function Card({ example: { name, title, description, thumbnailUrl } }: { example: ExampleInfo }): ReactNode {
  return (
    <li>
      <button
        type="button"
        className="gallery-card"
        title={description}
        onClick={() => pick(window.quibble.openExample(name))}
      >
        <span className="thumbnail">
          {thumbnailUrl ? (
            <img src={thumbnailUrl} alt="" loading="lazy" draggable={false} />
          ) : (
            <Image aria-hidden />
          )}
        </span>
        <strong className="truncate">{title}</strong>
        <span className="gallery-description">{description}</span>
      </button>
    </li>
  );
}

export function GalleryDialog(): ReactNode {
  const examples = useSession((state) => state.examples);
  const recentFiles = useSession((state) => state.recentFiles);
  const [query, setQuery] = useState("");
  const [chosen, setChosen] = useState(ALL);
  const names = [ALL, ...topicsOf(examples, "").map(({ name }) => name)];
  const matches = topicsOf(examples, query).filter(({ name }) => chosen === ALL || name === chosen);
  const footer = (
    <>
      {recentFiles.length > 0 && <span className="eyebrow">Recent</span>}
      {recentFiles.slice(0, RECENT_COUNT).map(({ name, path }) => (
        <Button
          key={path}
          variant="plain"
          className="recent-file"
          icon={FileText}
          title={path}
          onClick={() => pick(window.quibble.openRecent(path))}
        >
          <span className="truncate">{name}</span>
        </Button>
      ))}
      <span className="spacer" />
      <Button icon={FolderOpen} onClick={() => pick(window.quibble.open())}>
        Open a file…
      </Button>
      <Button icon={FilePlus} onClick={() => pick(window.quibble.newDocument())}>
        Start from nothing
      </Button>
    </>
  );
  return (
    <Dialog
      title="Gallery"
      description="Each example opens as a copy of your own, to change as you like."
      className="gallery-dialog"
      footer={footer}
      onClose={closeDialog}
    >
      <input
        type="search"
        className="text-input gallery-search"
        aria-label="Search the examples"
        placeholder="Search the examples"
        value={query}
        onChange={(event) => {
          setQuery(event.target.value);
          setChosen(ALL);
        }}
      />
      <div className="gallery-topics">
        <Segmented<string>
          label="Topic"
          value={chosen}
          choices={Object.fromEntries(names.map((name) => [name, name]))}
          onChange={setChosen}
        />
      </div>
      <ul className="gallery-grid">
        {matches
          .flatMap((topic) => topic.examples)
          .map((example) => (
            <Card key={example.name} example={example} />
          ))}
      </ul>
      {matches.length === 0 && <p className="muted">No example matches that.</p>}
    </Dialog>
  );
}
