import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatCount } from "#shared/graph/file/limits";
import type { OutputData } from "#shared/protocol/engine";
import { readItems } from "#shared/table/items";
import { IconButton } from "../ui/button";
import { formatItem } from "../viewer/items";

const PAGE_LENGTH = 100;

/** Lists side by side, a page at a time. `labels` are by output name. */
export function ListTable({
  lists,
  labels,
}: {
  lists: OutputData[];
  labels: Map<string, string>;
}): ReactNode {
  const [wantedPage, setPage] = useState(0);
  const columns = lists.map((data) => ({ name: data.name, items: readItems(data) }));
  const rowCount = Math.max(...columns.map(({ items }) => items.count));
  const lastPage = Math.max(0, Math.ceil(rowCount / PAGE_LENGTH) - 1);
  const page = Math.min(wantedPage, lastPage);
  const first = page * PAGE_LENGTH;
  const rows = Array.from({ length: Math.min(PAGE_LENGTH, rowCount - first) }, (_, row) => first + row);
  return (
    <div className="result-card list-table">
      {lastPage > 0 && (
        <div className="row">
          <span className="muted figures">
            Items {formatCount(first)} to {formatCount(first + rows.length - 1)}
          </span>
          <span className="spacer" />
          <IconButton
            small
            icon={ChevronLeft}
            label="Earlier items"
            disabled={page === 0}
            onClick={() => setPage(page - 1)}
          />
          <IconButton
            small
            icon={ChevronRight}
            label="Later items"
            disabled={page === lastPage}
            onClick={() => setPage(page + 1)}
          />
        </div>
      )}
      <table className="table selectable">
        <thead>
          <tr>
            <th>Item</th>
            {columns.map(({ name }) => (
              <th key={name} className="number">
                {labels.get(name)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row}>
              <td className="muted">{row}</td>
              {columns.map(({ name, items }) => (
                <td key={name} className="number">
                  {row < items.count && formatItem(items, row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
