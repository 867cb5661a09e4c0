import { useShallow } from "zustand/react/shallow";
import { formatCount } from "#shared/graph/file/limits";
import type { OutputData } from "#shared/protocol/engine";
import { readItems } from "#shared/table/items";
import { useResults } from "../preview/state";
import { formatItem, itemCount } from "../viewer/items";

/** An Output node's data by its id, or a Chart's by `id/x` and `id/y`. */
export function useOutput(name: string): OutputData | undefined {
  return useResults(({ outputs }) => outputs.find((output) => output.name === name));
}

/** The Chart nodes that have been given something. */
export function useChartIds(): string[] {
  return useResults(
    useShallow(({ outputs }) =>
      outputs.filter(({ name }) => name.endsWith("/y")).map(({ name }) => name.slice(0, -2)),
    ),
  );
}

/** A single value itself, or how long a list is. */
export function summaryOf(data: OutputData): string {
  return itemCount(data) === 1 ? formatItem(readItems(data), 0) : `${formatCount(itemCount(data))} items`;
}
