/** `a/b/c` gives `a`, `a/b` and `a/b/c`: the group nodes around a node, then the node. */
export function pathsAround(path: string | undefined): string[] {
  const ids = path?.split("/") ?? [];
  return ids.map((_, index) => ids.slice(0, index + 1).join("/"));
}
