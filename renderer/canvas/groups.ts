import { toast } from "sonner";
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
  const call = window.quibble.saveGroup(useScope.getState().target.document, node.type);
  if (await attempt("Could not save the group", call))
    toast.success(`${definition?.label} is now in your library.`);
}
