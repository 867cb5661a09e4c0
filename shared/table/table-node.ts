import type { Nodes } from "../graph/schema";

/** What a Table node's input holds, itself or through the control that is wired into it. */
export function tableInput(nodes: Nodes, id: string, key: "file" | "column"): string {
  const wire = nodes[id]?.wires?.[key];
  if (!wire) return String(nodes[id]?.values?.[key] ?? "");
  const control = nodes[wire.node];
  return control?.type === "@control"
    ? String(control.values?.value ?? control.sockets?.[0]?.default ?? "")
    : "";
}

/** The Table node whose column this input names: the node itself, or one that this control is wired into. */
export function tableOfColumnInput(nodes: Nodes, id: string, key: string): string | undefined {
  if (nodes[id]?.type === "@table") return key === "column" ? id : undefined;
  if (nodes[id]?.type !== "@control") return undefined;
  return Object.keys(nodes).find(
    (other) => nodes[other]?.type === "@table" && nodes[other].wires?.column?.node === id,
  );
}
