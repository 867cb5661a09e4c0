import { toast } from "sonner";
import { groupFiles } from "#shared/graph/edits/group-file";
import { attempt } from "../files/outcome";
import { setPath, useScope } from "../state/scope";
import type { NodeView } from "./scene/scene";
import { selectNodes } from "./selection";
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
  const saved = groupFiles(useScope.getState().target, node.type);
  if (!saved.ok) toast.warning(saved.reason);
  else if (
    definition?.group &&
    (await attempt("Could not save the group", window.quibble.saveGroup(node.type, definition.group)))
  ) {
    toast.success(`${definition.label} is now in your palette.`);
  }
}
