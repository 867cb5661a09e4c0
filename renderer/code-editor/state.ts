import { create } from "zustand";
import type { LibraryFile, NodeDefinition } from "#shared/library/types";
import { documentNameOf } from "#shared/scribble/source";
import { apply, useDocument } from "../state/document";
import { openDrawer } from "../state/layout";
import { nodesDefinedBy, rewriteScribble } from "./code-edits";

/** A scribble that the editor can show. The first change to one of the user's library makes it the document's. */
export interface EditedFile {
  /** Its key in `document.scribbles`. */
  name: string;
  /** What it holds until the document has it. */
  libraryText?: string;
  /** The definition to show. */
  definition?: string;
  /** The editor takes the keyboard, which it does not when it only follows the selection. */
  takesFocus?: boolean;
}

export const useEditor = create<{ file?: EditedFile }>(() => ({}));

function editedFile({ path, text, origin }: LibraryFile): EditedFile {
  if (origin === "document") return { name: path };
  return { name: documentNameOf(path), libraryText: text };
}

/** Where a node's code can be changed. A built-in one's cannot. */
export function fileOf(definition: NodeDefinition | undefined): EditedFile | undefined {
  if (!definition?.code || definition.origin === "built-in") return undefined;
  return { ...editedFile(definition.code.file), definition: definition.type };
}

export function openEditor(file: EditedFile): void {
  useEditor.setState({ file: { ...file, takesFocus: true } });
  openDrawer("editor");
}

/** Puts what the user typed into the document. It runs unasked, unless the text before it was waiting for consent. */
export function commitText({ name, libraryText }: EditedFile, text: string): void {
  const { document, history } = useDocument.getState();
  const before = document.scribbles?.[name] ?? libraryText;
  if (text === before) return;
  const versions = [libraryText, ...history.past.map((step) => step.document.scribbles?.[name]), before];
  const readable = versions.findLast((version) => version !== undefined && nodesDefinedBy(version));
  void window.quibble.trustEdit(before === undefined ? [] : [before], [text]);
  apply((target) => rewriteScribble(target, name, text, nodesDefinedBy(readable ?? "")), "Edit code");
}
