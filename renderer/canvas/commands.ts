import { checkScope } from "#shared/graph/checks/check-scope";
import { poemOf } from "#shared/graph/checks/structure";
import { copyNodes, duplicateNodes, pasteNodes } from "#shared/graph/edits/clipboard";
import { disconnect } from "#shared/graph/edits/connect";
import { reorderEffect } from "#shared/graph/edits/effects";
import { ungroupNode } from "#shared/graph/edits/grouping";
import { placeAt } from "#shared/graph/edits/layout";
import { fusePoems, splitHere } from "#shared/graph/edits/poems";
import { setBypassed, setCollapsed } from "#shared/graph/edits/properties";
import { deleteAndReconnect, deleteNodes, isBrokenWire, removeBrokenWires } from "#shared/graph/edits/remove";
import type { CommandHandler, CommandHandlers } from "../commands/registry";
import { apply } from "../state/document";
import { useScope } from "../state/scope";
import { rememberLayout, useSettings } from "../state/settings";
import { addAt, addInView, selectedPlace } from "./add-node";
import { useCanvas } from "./canvas-state";
import { editedLibraryGroup, enterGroup, forgetGroup, leaveGroups, saveGroup } from "./groups";
import { currentScene } from "./scene/current-scene";
import { centreOf } from "./scene/geometry";
import type { NodeView } from "./scene/scene";
import {
  applyAndShow,
  boundsOfNodes,
  mainOutput,
  probe,
  selectedIds,
  selectedWire,
  selectNodes,
  soleSelection,
  viewsOf,
} from "./selection";
import { tidyInWorker } from "./tidy-in-worker";
import { centreOn, fit, focusCanvas, pointerPosition, useView, visibleRect, zoomBy } from "./viewport";

const ZOOM_STEP = 1.3;

function onSelection(
  run: (ids: string[]) => unknown,
  suits: (view: NodeView) => boolean = () => true,
): CommandHandler {
  return { run: () => run(selectedIds()), enabled: () => viewsOf(selectedIds()).some(suits) };
}

function onSoleNode(
  run: (view: NodeView) => unknown,
  suits: (view: NodeView) => boolean = () => true,
): CommandHandler {
  return {
    run: () => run(soleSelection() as NodeView),
    enabled: () => {
      const view = soleSelection();
      return view !== undefined && suits(view);
    },
  };
}

const isGroup = ({ definition }: NodeView): boolean => definition?.kind === "group";
const isInPoem = ({ id }: NodeView): boolean => poemOf(currentScene().scope, id) !== undefined;

function copy(ids: string[]): Promise<void> {
  return window.quibble.writeClipboard(copyNodes(useScope.getState().target, ids));
}

/** What is removed may hold the keyboard's focus, which would otherwise be lost to the page. */
function remove(edit: typeof deleteNodes, ids: string[], label: string): void {
  focusCanvas();
  apply((target) => edit(target, ids), label);
}

async function paste(): Promise<void> {
  const at = pointerPosition();
  const text = await window.quibble.readClipboard();
  applyAndShow(
    (target) =>
      pasteNodes(
        target,
        text,
        at ? { at, place: placeAt(currentScene().scope, at) } : { place: selectedPlace() },
      ),
    "Paste",
  );
}

async function tidy(): Promise<void> {
  const { target } = useScope.getState();
  const ids = selectedIds();
  const isPart = ids.length > 1 || soleSelection()?.open === true;
  const tidied = await tidyInWorker(target, isPart ? ids : undefined);
  const overtaken = { ok: false, reason: "The graph changed while it was being tidied. Try again." } as const;
  const applied = apply(({ document }) => (document === target.document ? tidied : overtaken), "Tidy layout");
  if (applied && !isPart) fit(currentScene().bounds);
}

function moveTurn(step: number): CommandHandler {
  return onSoleNode(
    ({ id, turn }) => apply((target) => reorderEffect(target, id, (turn?.index ?? 0) + step), "Change order"),
    ({ turn }) => turn !== undefined && turn.index + step >= 0 && turn.index + step < turn.count,
  );
}

function rename({ id, box }: NodeView): void {
  // Far out there is no header to type in.
  if (useView.getState().zoom < 0.6) centreOn(box, 1);
  useCanvas.setState({ editing: id });
}

export const CANVAS_COMMANDS: CommandHandlers = {
  "edit.copy": onSelection(copy),
  "edit.cut": onSelection(async (ids) => {
    await copy(ids);
    remove(deleteNodes, ids, "Cut");
  }),
  "edit.paste": paste,
  "edit.duplicate": onSelection((ids) => applyAndShow((target) => duplicateNodes(target, ids), "Duplicate")),
  "edit.delete": {
    enabled: () => selectedIds().length > 0 || selectedWire() !== undefined,
    run: () => {
      const wire = selectedWire();
      if (wire) apply((target) => disconnect(target, [wire.to]), "Disconnect");
      else remove(deleteNodes, selectedIds(), "Delete");
    },
  },
  "edit.dissolve": onSelection((ids) => remove(deleteAndReconnect, ids, "Delete and reconnect")),
  "edit.broken-wires": {
    enabled: () => checkScope(useScope.getState().scope).some(isBrokenWire),
    run: () => apply(removeBrokenWires, "Remove broken wires"),
  },
  "edit.select-all": () => selectNodes([...currentScene().nodes.keys()]),
  "edit.select-none": () => selectNodes([]),

  "node.search": () => useCanvas.setState({ search: { at: pointerPosition() ?? centreOf(visibleRect()) } }),
  "node.add-note": () => {
    const at = pointerPosition();
    if (at) addAt("@note", { at });
    else addInView("@note");
  },
  "node.rename": onSoleNode(rename),
  "node.bypass": onSelection(
    (ids) =>
      apply(
        (target) =>
          setBypassed(
            target,
            ids,
            viewsOf(ids).some(({ node }) => !node.bypassed),
          ),
        "Bypass",
      ),
    ({ node }) => node.type !== "@note",
  ),
  "node.collapse": onSelection((ids) =>
    apply(
      (target) =>
        setCollapsed(
          target,
          ids,
          viewsOf(ids).some(({ node }) => !node.collapsed),
        ),
      "Collapse",
    ),
  ),
  "node.probe": onSoleNode(
    (view) => probe(mainOutput(view)),
    (view) => mainOutput(view) !== undefined,
  ),
  "node.split": onSoleNode(
    ({ id }) => applyAndShow((target) => splitHere(target, id), "Split here"),
    (view) => view.definition?.kind !== "poem" && isInPoem(view),
  ),
  "node.fuse": onSelection(
    (ids) => applyAndShow((target) => fusePoems(target, ids), "Fuse"),
    (view) => view.definition?.kind === "poem" || isInPoem(view),
  ),
  "node.earlier": moveTurn(-1),
  "node.later": moveTurn(1),
  "node.group": onSelection((grouping) => useCanvas.setState({ grouping })),
  "node.ungroup": onSoleNode(
    ({ id }) => applyAndShow((target) => ungroupNode(target, id), "Ungroup"),
    isGroup,
  ),
  "node.enter-group": onSoleNode(({ id }) => enterGroup(id), isGroup),
  "node.leave-group": {
    run: () => leaveGroups(useScope.getState().path.length - 1),
    enabled: () => useScope.getState().path.length > 0,
  },
  "node.save-group": onSoleNode(saveGroup, isGroup),
  "node.library-group": {
    enabled: () => editedLibraryGroup() !== undefined,
    run: () => forgetGroup(editedLibraryGroup() as string, "Use the library's group"),
  },
  "node.tidy": tidy,

  "view.fit": () => fit(currentScene().bounds),
  "view.fit-selection": onSelection((ids) => fit(boundsOfNodes(ids))),
  "view.zoom-in": () => zoomBy(ZOOM_STEP),
  "view.zoom-out": () => zoomBy(1 / ZOOM_STEP),
  "view.minimap": () => rememberLayout("minimap", useSettings.getState().layout.minimap === false),
};
