import { create } from "zustand";
import { scopeOf, type Target } from "#shared/graph/edits/edit";
import { newDocument } from "#shared/graph/file/new-document";
import { outputOf, type Scope, shapeOf } from "#shared/graph/shape";
import { useLayout } from "./layout";
import { useLibrary } from "./library";
import { pathsAround } from "./node-paths";
import { setProbe, useProbe } from "./probe";
import { select, useSelection } from "./selection";

interface ScopeState {
  /** The group nodes that have been entered, outermost first. */
  path: readonly string[];
  /** What edits act on. */
  target: Target;
  scope: Scope;
}

/** Enters the groups of `path` for as long as they exist. */
function resolve({ library, document }: Target, path: readonly string[]): ScopeState {
  let target: Target = { library, document };
  let depth = 0;
  for (const id of path) {
    const scope = scopeOf(target);
    const group = scope.nodes[id]?.type;
    if (!group || !scope.library.definitions.get(group)?.group) break;
    target = { library, document, group };
    depth++;
  }
  return { path: depth === path.length ? path : path.slice(0, depth), target, scope: scopeOf(target) };
}

/** The canvas being edited. */
export const useScope = create<ScopeState>(() =>
  resolve({ library: useLibrary.getState().base, document: newDocument() }, []),
);

/** The canvas that the node at a path is on, and its id there. */
function locate(path: string): { groups: string[]; scope: Scope; id: string } | undefined {
  const groups = path.split("/");
  const id = groups.pop() as string;
  const { scope, path: entered } = resolve(useScope.getState().target, groups);
  return entered === groups && scope.nodes[id] ? { groups, scope, id } : undefined;
}

/** Moves to a new version of the document, and lets go of whatever it no longer has. */
export function followDocument(root: Target): void {
  const before = useScope.getState();
  const now = resolve(root, before.path);
  select(now.path === before.path ? useSelection.getState().ids.filter((id) => now.scope.nodes[id]) : []);
  useScope.setState(now);
  const { probe } = useProbe.getState();
  const probed = probe && locate(probe.node);
  if (probe && !(probed && outputOf(probed.scope, { node: probed.id, socket: probe.socket })))
    setProbe(undefined);
}

export function setPath(path: readonly string[]): void {
  const before = useScope.getState();
  if (path.join("/") === before.path.join("/")) return;
  select([]);
  useScope.setState(resolve(before.target, path));
}

/** How diagnostics, profiles and probes name a node of the canvas being edited. */
export function nodePath(id: string): string {
  return [...useScope.getState().path, id].join("/");
}

/** Shows and selects a node, entering the groups around it. */
export function revealNode(path: string): void {
  const found = locate(path);
  if (!found) return;
  useLayout.setState({ playView: false });
  setPath(found.groups);
  useSelection.setState({ ids: [found.id], reveal: { id: found.id } });
}

/** A node, or one of its outputs, in the user's words: "Blur › Across". */
export function describeNode(path: string, socket?: string): string {
  const shapes = pathsAround(path).flatMap((each) => {
    const found = locate(each);
    return found ? [shapeOf(found.scope, found.id)] : [];
  });
  const name = shapes.map(({ label }) => label).join(" › ");
  const output = shapes.at(-1)?.outputs.find(({ key }) => key === socket);
  return output && output.label !== name ? `${name} · ${output.label}` : name;
}
