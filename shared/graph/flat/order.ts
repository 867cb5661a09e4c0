/**
 * The items, each after those that it needs, and otherwise in the order given. Iterative, since a
 * chain may be thousands long.
 */
export function dependencyOrder<Item>(
  items: Iterable<Item>,
  needs: (item: Item) => Iterable<Item>,
  onCycle: (item: Item) => never,
): Item[] {
  const done = new Set<Item>();
  const open = new Map<Item, Iterator<Item>>();
  for (const first of items) {
    const stack = done.has(first) ? [] : [first];
    for (let item = stack.at(-1); item !== undefined; item = stack.at(-1)) {
      const waiting = open.get(item) ?? needs(item)[Symbol.iterator]();
      open.set(item, waiting);
      const next = waiting.next();
      if (next.done) {
        open.delete(item);
        done.add(item);
        stack.pop();
      } else if (open.has(next.value)) onCycle(next.value);
      else if (!done.has(next.value)) stack.push(next.value);
    }
  }
  return [...done];
}
