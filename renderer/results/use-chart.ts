import { useMemo } from "react";
import { useShallow } from "zustand/react/shallow";
import type { Nodes } from "#shared/graph/schema";
import { CHART_STYLES } from "#shared/library/host-nodes";
import type { Library } from "#shared/library/types";
import { headerKey } from "#shared/table/cells";
import { readItems } from "#shared/table/items";
import { tableInput } from "#shared/table/table-node";
import { useDocument } from "../state/document";
import { useLibrary } from "../state/library";
import { rangeOf } from "../viewer/items";
import { binnedData, type ChartData, placedData } from "./chart-data";
import { tablesBehind } from "./chart-source";
import { useOutput } from "./outputs";
import { useTable } from "./use-table";

const DRAWN = { Line: "line", Scatter: "scatter", Histogram: "bars", Bars: "bars" } as const;

interface Settings {
  style: (typeof CHART_STYLES)[number];
  label: string | undefined;
  sourceType: string;
  sourceLabel: string | undefined;
  /** Of the table whose rows the values follow. */
  file: string;
  column: string;
}

function settingsOf(library: Library, nodes: Nodes, id: string): Settings {
  const { label, wires, values } = nodes[id] ?? {};
  const control = wires?.style?.node;
  const source = nodes[wires?.y?.node ?? ""];
  const tables = tablesBehind(library, nodes, wires?.y);
  const files = new Set(tables.map((table) => tableInput(nodes, table, "file")));
  return {
    style: CHART_STYLES[Number(control ? nodes[control]?.values?.value : values?.style)] ?? "Line",
    label,
    sourceType: source?.type ?? "",
    sourceLabel: source?.label ?? library.definitions.get(source?.type ?? "")?.label,
    file: files.size === 1 ? ([...files][0] ?? "") : "",
    column: tableInput(nodes, tables[0] ?? "", "column"),
  };
}

/** What a Chart node was given, ready to draw. Unless it has a name, it is called after its column or its source. */
export function useChart(id: string): { title: string; data: ChartData | undefined } {
  const values = useOutput(`${id}/y`);
  const across = useOutput(`${id}/x`);
  const library = useLibrary((state) => state.library);
  const { style, label, sourceType, sourceLabel, file, column } = useDocument(
    useShallow(({ document }) => settingsOf(library, document.nodes, id)),
  );
  const table = useTable(file);
  const header = table?.headers.find((each) => column === "" || headerKey(each) === headerKey(column));
  const names = table?.rows.header === header ? undefined : table?.rows.names;
  const data = useMemo(() => {
    if (!values) return undefined;
    const items = readItems(values);
    if (style === "Histogram" && !across && sourceType !== "histogram")
      return binnedData(items, rangeOf(items));
    if (across) return placedData(DRAWN[style], items, readItems(across));
    const placed = placedData(DRAWN[style], items);
    return { ...placed, isInOrder: true, names: names?.length === items.count ? names : undefined };
  }, [values, across, style, sourceType, names]);
  const subject = sourceType === "@table" ? header : header ? `${sourceLabel}: ${header}` : sourceLabel;
  return { title: label ?? subject ?? "Chart", data };
}
