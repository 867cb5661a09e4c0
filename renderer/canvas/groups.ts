import { toast } from "sonner";
import { removeGroup } from "#shared/graph/edits/group-sockets";
import { attempt } from "../files/outcome";
import { apply } from "../state/document";
import { setPath, useScope } from "../state/scope";
import type { NodeView } from "./scene/scene";
import { selectedIds, selectNodes } from "./selection";
import { focusCanvas } from "./viewport";

export function enterGroup(id: string): void {
  setPath([...useScope.getState().path, id]);
  focusCanvas();
}

/** Goes out until `depth` groups remain entered, and selects the group that was left. */
export function leaveGroups(depth: number): void {
  const { path } = useScope.getState();
  setPath(path.slice(0, depth));
  selectNodes(path.slice(depth, depth + 1));
  focusCanvas();
}

export async function saveGroup({ node, definition }: NodeView): Promise<void> {
  const call = window.quibble.saveGroup(useScope.getState().target.document, node.type);
  if (await attempt("Could not save the group", call))
    toast.success(`${definition?.label} is now in your library.`);
}

/** The type of the selected group, or with no selection the open one, if the document has its own version of the library's. */
export function editedLibraryGroup(): string | undefined {
  const { target, scope } = useScope.getState();
  const [id, second] = selectedIds();
  const type = id === undefined ? target.group : second === undefined ? scope.nodes[id]?.type : undefined;
  const isOwn = type !== undefined && Object.hasOwn(target.document.groups ?? {}, type);
  return isOwn && target.library.definitions.has(type) ? type : undefined;
}

export function forgetGroup(type: string, label: string): void {
  apply((target) => removeGroup(target, type), label);
}
