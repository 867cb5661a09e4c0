import type { OutputData } from "../protocol/engine";
import { readItems } from "./items";

/** One component of an output's items. */
export interface OutputColumn {
  header: string;
  /** As many as were read back. */
  length: number;
  at(index: number): number;
}

const COMPONENTS: Record<string, string[]> = {
  point: ["x", "y"],
  vector: ["x", "y", "z"],
  color: ["red", "green", "blue", "alpha"],
};

/** One column for a number, and one for each part of a point or a colour. */
export function outputColumns(output: OutputData): OutputColumn[] {
  const { count, component } = readItems(output);
  const headers = COMPONENTS[output.format]?.map((part) => `${output.name} ${part}`) ?? [output.name];
  return headers.map((header, part) => ({ header, length: count, at: (index) => component(index, part) }));
}
