import { type ReactNode, useEffect, useMemo } from "react";
import { toast } from "sonner";
import { typesIn } from "#shared/graph/edits/edit";
import { setScribble } from "#shared/graph/edits/settings";
import { outline } from "#shared/scribble/outline";
import { soleSelection } from "../canvas/selection";
import { runCommand } from "../commands/registry";
import { attempt } from "../files/outcome";
import { ImportedEditor, useSelectedCode } from "../imported/imported-editor";
import { apply, atRoot, currentDocument, useDocument } from "../state/document";
import { useLibrary } from "../state/library";
import { useSelection } from "../state/selection";
import { Button } from "../ui/button";
import { Select } from "../ui/inputs";
import { checkCode, isProgram } from "./check-code";
import CheckedEditor from "./checked-editor";
import { commitText, type EditedFile, fileOf, useEditor } from "./state";
import "./code-editor.css";

function remove(name: string, label: string): void {
  apply(
    atRoot((target) => setScribble(target, name, undefined)),
    label,
  );
}

/** The nodes then come from the library, so that later changes there reach this graph. */
async function saveToLibrary(name: string): Promise<void> {
  const text = currentDocument().scribbles?.[name] ?? "";
  const fileName = name.replace(/(\.qbl)?$/, ".qbl");
  if (!(await attempt("Could not save the code", window.quibble.saveScribble(fileName, text)))) return;
  if (currentDocument().scribbles?.[name] === text) remove(name, "Save to my library");
  useEditor.setState({ file: { name: fileName, libraryText: text } });
  toast.success(`${fileName} is now in your library.`);
}

/** Takes the document's scribble away, where that leaves no node without a definition. */
function RemoveButton({ name }: { name: string }): ReactNode {
  const { base, library } = useLibrary();
  const { nodes, groups = {} } = useDocument(({ document }) => document);
  const used = new Set([{ nodes }, ...Object.values(groups)].flatMap((canvas) => typesIn(canvas.nodes)));
  const defined = [...library.definitions.values()].filter(({ code }) => code?.file.path === name);
  const isInLibrary = defined.length > 0 && defined.every(({ type }) => base.definitions.has(type));
  if (!isInLibrary && (defined.length === 0 || defined.some(({ type }) => used.has(type)))) return null;
  const label = isInLibrary ? "Use the library's" : "Remove";
  return (
    <Button small onClick={() => remove(name, label)}>
      {label}
    </Button>
  );
}

function Toolbar({ file: { name }, names }: { file: EditedFile; names: string[] }): ReactNode {
  const text = useDocument(({ document }) => document.scribbles?.[name]);
  const choices = Object.fromEntries([...names, name].map((each) => [each, each]));
  return (
    <div className="editor-toolbar">
      <Select
        label="File"
        value={name}
        choices={choices}
        onChange={(chosen) => useEditor.setState({ file: { name: chosen } })}
      />
      <span className="muted spacer truncate">
        {text === undefined ? "From your library. Changes stay in this graph until you save them there." : ""}
      </span>
      {text !== undefined && <RemoveButton name={name} />}
      {text !== undefined && !isProgram(text) && (
        <Button small onClick={() => saveToLibrary(name)}>
          Save to my library
        </Button>
      )}
    </div>
  );
}

function FileEditor({ file }: { file: EditedFile }): ReactNode {
  const { name } = file;
  const stored = useDocument(({ document }) => document.scribbles?.[name]) ?? file.libraryText ?? "";
  const visit = useMemo(() => {
    const text = currentDocument().scribbles?.[file.name] ?? file.libraryText ?? "";
    const wanted = outline({ path: file.name, text }).items.find(({ names }) => names[0] === file.definition);
    return { offset: wanted?.location.start ?? 0, focus: file.takesFocus === true };
  }, [file]);
  return (
    <CheckedEditor
      name={name}
      stored={stored}
      check={(text) =>
        checkCode(
          { path: name, text },
          { library: useLibrary.getState().base, scribbles: currentDocument().scribbles },
        )
      }
      onCommit={(text) => commitText(file, text)}
      visit={visit}
    />
  );
}

function Empty(): ReactNode {
  return (
    <div className="panel-note editor-empty">
      <p>Write a node of your own in OpenCL C, or right-click any node and choose Edit a copy.</p>
      <div>
        <Button onClick={() => runCommand("node.new-verse")}>New verse</Button>
        <Button onClick={() => runCommand("node.new-stanza")}>New stanza</Button>
      </div>
    </div>
  );
}

export default function EditorPanel(): ReactNode {
  const names = Object.keys(useDocument(({ document }) => document.scribbles) ?? {});
  const opening = useDocument((state) => state.opening);
  const chosen = useEditor((state) => state.file);
  const imported = useSelectedCode();
  const [first] = names;
  const isThere = chosen && (names.includes(chosen.name) || chosen.libraryText !== undefined);

  useEffect(() => {
    if (!isThere) useEditor.setState({ file: first === undefined ? undefined : { name: first } });
  }, [isThere, first]);
  useEffect(
    () =>
      useSelection.subscribe(() => {
        const file = fileOf(soleSelection()?.definition);
        if (file && file.definition !== useEditor.getState().file?.definition) useEditor.setState({ file });
      }),
    [],
  );

  if (imported !== undefined) return <ImportedEditor key={`${opening} ${imported}`} id={imported} />;
  if (!isThere) return first === undefined && <Empty />;
  return (
    <div className="editor-panel">
      <Toolbar file={chosen} names={names} />
      <FileEditor key={`${opening} ${chosen.name}`} file={chosen} />
    </div>
  );
}
