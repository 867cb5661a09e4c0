import { addNode } from "#shared/graph/edits/add";
import { placeAt } from "#shared/graph/edits/layout";
import { setScribble } from "#shared/graph/edits/settings";
import { hasEditableCode } from "#shared/graph/imported/nodes";
import type { NodeDefinition } from "#shared/library/types";
import { selectedPlace } from "../canvas/add-node";
import { enterGroup } from "../canvas/groups";
import type { NodeView } from "../canvas/scene/scene";
import { applyAndShow, mainOutput, probe, soleSelection } from "../canvas/selection";
import { pointerPosition } from "../canvas/viewport";
import { registerCommands } from "../commands/registry";
import { apply, useDocument } from "../state/document";
import { openDrawer } from "../state/layout";
import { useScope } from "../state/scope";
import { freshType, replaceByCopy } from "./code-edits";
import { copiedText, STARTING_TEXTS } from "./starting-texts";
import { fileOf, openEditor, useEditor } from "./state";

function newDefinition(kind: keyof typeof STARTING_TEXTS): void {
  const { target: start, scope } = useScope.getState();
  const type = freshType(start, `my_${kind}`);
  const [name, text] = [`${type}.qbl`, STARTING_TEXTS[kind](type)];
  const at = pointerPosition();
  const where = at ? { at, place: placeAt(scope, at) } : { place: selectedPlace() };
  void window.quibble.trustEdit([], [text]);
  const created = applyAndShow((target) => {
    const defined = setScribble(target, name, text);
    return defined.ok ? addNode({ ...target, document: defined.document }, type, where) : defined;
  }, `New ${kind}`);
  const view = soleSelection();
  if (created.length === 0 || !view) return;
  // What is typed then shows in the viewer before any wire is drawn.
  probe(mainOutput(view));
  openEditor({ name, definition: type });
}

function editCopy({ id, definition }: NodeView): void {
  const { code, label, type: original } = definition as NodeDefinition;
  const type = freshType(useScope.getState().target, `${original}_copy`);
  const text = code && copiedText(code, type, label);
  if (code && text) void window.quibble.trustEdit([code.file.text], [text]);
  if (!apply((target) => replaceByCopy(target, id, type, text), "Edit a copy")) return;
  if (code) openEditor({ name: `${type}.qbl`, definition: type });
  else enterGroup(id);
}

export function registerCodeCommands(): void {
  const selected = (): NodeDefinition | undefined => soleSelection()?.definition;
  registerCommands({
    "node.new-verse": () => newDefinition("verse"),
    "node.new-stanza": () => newDefinition("stanza"),
    "node.edit-code": {
      run: () => {
        const file = fileOf(selected());
        if (file) openEditor(file);
        else openDrawer("editor");
      },
      enabled: () => fileOf(selected()) !== undefined || hasEditableCode(selected()?.type ?? ""),
    },
    "node.edit-copy": {
      run: () => editCopy(soleSelection() as NodeView),
      enabled: () => Boolean(selected()?.code ?? selected()?.group),
    },
  });
  useDocument.subscribe((now, before) => {
    if (now.opening !== before.opening) useEditor.setState({ file: undefined });
  });
}
