import type { FlatNode } from "../graph/flat/flat-graph";
import type { Diagnostic } from "../scribble/types";
import type { Parameters } from "./expression";
import type { Measure } from "./types";

/**
 * A verse's `@warns buffer Text with {1}, {2}…`. If the verse sets the buffer's first number, the text is
 * shown on its node, with the numbers that follow filled in.
 */
export interface PlannedWarning {
  node: string;
  text: string;
  measures: Measure[];
}

const PLACEHOLDER = /\{(\d{1,2})\}/g;

export function planWarning(node: FlatNode, bufferOf: (key: string) => string): PlannedWarning | undefined {
  const [, key, text] = /^(\w+) (.*)$/.exec(node.definition.code?.tags.warns ?? "") ?? [];
  if (!key || !text || !node.outputs.some((output) => output.key === key && output.whole)) return undefined;
  const length = 1 + Math.max(0, ...[...text.matchAll(PLACEHOLDER)].map(([, index]) => Number(index)));
  const buffer = bufferOf(key);
  const measures = Array.from(
    { length },
    (_, word): Measure => ({ kind: "measure", buffer, word, parameter: `${buffer}/${word}` }),
  );
  return { node: node.origin, text: `${node.label}: ${text}`, measures };
}

/** The warnings that a run raised, one for each node. */
export function raisedWarnings(warnings: readonly PlannedWarning[], parameters: Parameters): Diagnostic[] {
  const raised = new Map<string, Diagnostic>();
  for (const { node, text, measures } of warnings) {
    const numbers = new Float32Array(
      Int32Array.from(measures, ({ parameter }) => parameters[parameter] ?? 0).buffer,
    );
    if (!numbers[0] || raised.has(node)) continue;
    const message = text.replace(PLACEHOLDER, (_, index) =>
      String(Number(numbers[Number(index)]?.toPrecision(6))),
    );
    raised.set(node, { severity: "warning", code: "kernel-warning", message, node });
  }
  return [...raised.values()];
}
