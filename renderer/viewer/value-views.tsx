import type { ReactNode } from "react";
import { formatCount } from "#shared/graph/file/limits";
import type { OutputData } from "#shared/protocol/engine";
import { readItems } from "#shared/table/items";
import { formatItem, itemCount } from "./items";

const LISTED_COUNT = 200;

export function SingleValue({ data }: { data: OutputData }): ReactNode {
  return (
    <div className="viewer-message">
      <output className="single-value selectable">{formatItem(readItems(data), 0)}</output>
    </div>
  );
}

export function ListView({ data }: { data: OutputData }): ReactNode {
  const items = readItems(data);
  const indices = Array.from({ length: Math.min(items.count, LISTED_COUNT) }, (_, index) => index);
  const restCount = itemCount(data) - indices.length;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section className="value-list" aria-label="Items" tabIndex={0}>
      <table className="table selectable">
        <thead>
          <tr>
            <th>Item</th>
            <th className="number">Value</th>
          </tr>
        </thead>
        <tbody>
          {indices.map((index) => (
            <tr key={index}>
              <td className="muted">{index}</td>
              <td className="number">{formatItem(items, index)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {restCount > 0 && <p className="muted">and {formatCount(restCount)} more</p>}
      {indices.length === 0 && <p className="muted">The list is empty.</p>}
    </section>
  );
}
