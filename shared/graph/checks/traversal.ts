export type Neighbours = (vertex: string) => Iterable<string> | undefined;

interface Traversal<Vertex> {
  /** Vertices to leave out. It gains those that are reached. */
  seen?: Set<Vertex>;
  /** Gets a vertex that leads to itself. Without it, a cycle is cut where it closes. */
  onCycle?(vertex: Vertex): never;
}

/**
 * Everything reachable from `starts`, each after what it leads to, and otherwise in the order given. Uses no
 * recursion, so chains may be long.
 */
export function postOrder<Vertex>(
  starts: Iterable<Vertex>,
  next: (vertex: Vertex) => Iterable<Vertex> | undefined,
  { seen = new Set(), onCycle }: Traversal<Vertex> = {},
): Vertex[] {
  const order: Vertex[] = [];
  const open = onCycle && new Set<Vertex>();
  const stack: { vertex?: Vertex; rest: Iterator<Vertex> }[] = [{ rest: starts[Symbol.iterator]() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const { done, value } = top.rest.next();
    if (done) {
      stack.pop();
      if (top.vertex === undefined) continue;
      open?.delete(top.vertex);
      order.push(top.vertex);
    } else if (!seen.has(value)) {
      seen.add(value);
      open?.add(value);
      stack.push({ vertex: value, rest: (next(value) ?? [])[Symbol.iterator]() });
    } else if (open?.has(value)) onCycle?.(value);
  }
  return order;
}

export function reachable(starts: Iterable<string>, next: Neighbours): Set<string> {
  const seen = new Set<string>();
  postOrder(starts, next, { seen });
  return seen;
}

/** Names each vertex's strongly connected component by one of its members (Kosaraju's method). */
export function components(
  vertices: Iterable<string>,
  next: Neighbours,
  previous: Neighbours,
): Map<string, string> {
  const names = new Map<string, string>();
  const seen = new Set<string>();
  for (const root of postOrder(vertices, next).reverse()) {
    for (const member of postOrder([root], previous, { seen })) names.set(member, root);
  }
  return names;
}

/** Works `compute` out once for each object. */
export function remember<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => results.getOrInsertComputed(key, compute);
}
