export type Neighbours = (vertex: string) => Iterable<string> | undefined;

/** Everything reachable from `starts`, each after what it leads to. Uses no recursion, so chains may be long. */
export function postOrder(starts: Iterable<string>, next: Neighbours, seen = new Set<string>()): string[] {
  const order: string[] = [];
  const stack: { vertex?: string; rest: Iterator<string> }[] = [{ rest: starts[Symbol.iterator]() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const { done, value } = top.rest.next();
    if (done) {
      stack.pop();
      if (top.vertex !== undefined) order.push(top.vertex);
    } else if (!seen.has(value)) {
      seen.add(value);
      stack.push({ vertex: value, rest: (next(value) ?? [])[Symbol.iterator]() });
    }
  }
  return order;
}

export function reachable(starts: Iterable<string>, next: Neighbours): Set<string> {
  const seen = new Set<string>();
  postOrder(starts, next, seen);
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
    for (const member of postOrder([root], previous, seen)) names.set(member, root);
  }
  return names;
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** Works `compute` out once for each object. */
export function remember<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as Result;
  };
}
