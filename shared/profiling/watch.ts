import { isPerItem } from "../graph/checks/structure";
import { conversionSteps } from "../graph/flat/conversions";
import {
  type FlatGraph,
  type FlatNode,
  type Place,
  type Port,
  passesAround,
  placeOf,
  poemOf,
  portKey,
  portOf,
} from "../graph/flat/flat-graph";
import type { Result } from "../graph/flat/results";
import { isValueType } from "../graph/socket-types";
import { FIELDS } from "../library/c-types";
import type { Parameters } from "../plan/expression";
import type { Launch, RunPlan } from "../plan/types";
import type { OutputData } from "../protocol/engine";
import { mapLaunches } from "../protocol/plan-steps";
import {
  type Finished,
  isWholeNumber,
  itemWires,
  openTally,
  placeOfNode,
  runningPoems,
  tallyResult,
} from "./instruments";

/** As in core/instruments.qbl. */
const RANGES = 10;
const RECORD_WORDS = 18;
const BIN_COUNT = 32;
const MAX_PARTS = 4;

/** Bins need an atomic write for each value, so beyond this many they take a sample. */
const MAX_BINNED = 2 ** 22;

const TALLY = "@tally";

export interface Range {
  min: number;
  max: number;
}

/** What passed through one output in one run. */
export interface Reading {
  count: number;
  nanCount: number;
  infiniteCount: number;
  /** Values that were not finite, though all that the node was given was. */
  bornCount: number;
  /** Finite values beyond a million. */
  farCount: number;
  /** For each part, of its finite values. Absent where it had none. */
  ranges: (Range | undefined)[];
}

export interface Watched {
  /** As `portKey` or `pixelKey` gives. */
  key: string;
  port: Port;
  output: string;
  offset: number;
}

export const partNames = ({ socket }: Port): readonly string[] =>
  (isValueType(socket.type) && FIELDS[socket.type]) || ["value"];

/** Only a chaos game has a warm-up. */
export const isChaosGame = ({ definition, inputs }: FlatNode): boolean =>
  definition.kind === "stanza" && inputs.some(({ key }) => key === "warm_up");

/** Names the reading of the pixels that a node's points fall on, for a node that finds them. */
export const pixelKey = ({ id }: FlatNode): string => `${id}/pixel`;

/** For a verse that looks its points' pixels up within itself, a node beside it that does the same. */
function pixelsBeside({ graph, extents }: Finished, node: FlatNode): Port | undefined {
  const point = node.wires.get("point");
  if (!point || !node.definition.code?.item.calls.some(({ name }) => name === "find_pixel")) return undefined;
  const [width = 1, height = 1] = extents.canvas;
  const where = { owner: node, ...placeOfNode(node) };
  return portOf(graph.add("find_pixel", { ...where, given: { width, height }, wires: { point } }));
}

/** The places from which every value of an output can be seen. */
function placesOf(port: Port): Place[] {
  const { node, socket } = port;
  return socket.inner && node.slots.length > 0
    ? node.slots.map(({ id }) => ({ parent: node, slot: id }))
    : [placeOf(port)];
}

function asFloats(graph: FlatGraph, port: Port, place: Place): Port {
  const steps = isWholeNumber(port) ? conversionSteps(port.socket.type, "number") : [];
  return steps.reduce(
    (value, type) => portOf(graph.add(type, { owner: port.node, ...place, wires: { value } })),
    port,
  );
}

/** Whether all of a node's inputs are finite. Without any that could be otherwise, there is no wire. */
function soundness(graph: FlatGraph, node: FlatNode): Port | undefined {
  let before: Port | undefined;
  for (const [, value] of itemWires(node)) {
    if (isWholeNumber(value)) continue;
    const where = { owner: node, ...placeOfNode(node), as: value.socket.type, given: { before: 1 } };
    before = portOf(graph.add("qb_still_sound", { ...where, wires: before ? { value, before } : { value } }));
  }
  return before;
}

/** Watches every output that a running poem reads, at every step. */
export function watchEverything(flat: Finished): { results: Result[]; watched: Watched[] } {
  const { graph } = flat;
  const results: Result[] = [];
  const watched: Watched[] = [];
  for (const [poem, nodes] of runningPoems(flat)) {
    const read = nodes.flatMap(({ wires }) => [...wires.values()]).filter(({ socket }) => isPerItem(socket));
    const orbits = nodes
      .filter(isChaosGame)
      .flatMap((node) =>
        node.outputs
          .filter(({ key, inner }) => inner && key === "position")
          .map((socket) => ({ node, socket })),
      );
    const ports = new Map([...read, ...orbits].map((port) => [portKey(port), port]));
    for (const node of nodes) {
      const pixels = pixelsBeside(flat, node);
      if (pixels) ports.set(pixelKey(node), pixels);
    }
    if (ports.size === 0) continue;
    const tally = openTally(graph, poem, ports.size * RECORD_WORDS);
    const output = `${TALLY} ${poem.id}`;
    results.push(tallyResult(graph, tally, output));
    for (const [index, [key, port]] of [...ports].entries()) {
      const offset = index * RECORD_WORDS;
      const sound = port.socket.inner || isWholeNumber(port) ? undefined : soundness(graph, port.node);
      for (const place of placesOf(port)) {
        const value = asFloats(graph, port, place);
        graph.add("qb_watch", {
          owner: port.node,
          ...place,
          as: value.socket.type,
          given: { offset, with_warm_up: 0, sound: Number(!port.socket.inner) },
          wires: { value, tally, ...(sound && { sound }) },
        });
      }
      watched.push({ key, port, output, offset });
    }
  }
  return { results, watched };
}

const BIN_INPUTS = [
  "skip",
  ...Array.from({ length: MAX_PARTS }, (_, part) => [`low_${part}`, `high_${part}`]).flat(),
];
const binParameter = (input: string): string => `profiler.${input}`;

/** Watches the probed output, and bins its values once `binParameters` say how. */
export function watchProbed({ graph, extents, probed: port }: Finished): {
  results: Result[];
  watched: Watched[];
} {
  if (!port) return { results: [], watched: [] };
  const owner = port.node;
  const ownPoem = isPerItem(port.socket) ? poemOf(owner) : undefined;
  const poem = ownPoem ?? graph.add("@poem", { owner, parent: passesAround(port), follows: port });
  const tally = openTally(graph, poem, RECORD_WORDS + MAX_PARTS * BIN_COUNT);
  const bins = BIN_INPUTS.map((input) => [input, extents.values.parameter(binParameter(input), -1)]);
  for (const place of ownPoem ? placesOf(port) : [{ parent: poem }]) {
    const value = asFloats(graph, port, place);
    const where = { owner, ...place, as: value.socket.type, wires: { value, tally } };
    graph.add("qb_watch", { ...where, given: { offset: 0, with_warm_up: 1, sound: 0 } });
    graph.add("qb_watch_bins", { ...where, given: Object.fromEntries(bins) });
  }
  return {
    results: [tallyResult(graph, tally, TALLY)],
    watched: [{ key: portKey(port), port, output: TALLY, offset: 0 }],
  };
}

export function binParameters({ count, ranges }: Reading): { parameters: Parameters; sampled: boolean } {
  const skip = 2 ** Math.min(30, Math.max(0, Math.ceil(Math.log2(count / MAX_BINNED)))) - 1;
  const values = [skip, ...ranges.flatMap((range) => [range?.min ?? 0, range?.max ?? 0])];
  const parameters = Object.fromEntries(
    BIN_INPUTS.map((input, index) => [binParameter(input), values[index] ?? 0]),
  );
  return { parameters, sampled: skip > 0 };
}

/** The plan with only tallies read back, and those in a Passes frame cleared once, so that they see every pass. */
export function forTallies(plan: RunPlan): RunPlan {
  const outputs = plan.outputs.filter(({ name }) => name.startsWith(TALLY));
  const clearsTally = ({ kernel, arguments: [first] }: Launch): boolean =>
    kernel === "clear_buffer" &&
    outputs.some(({ buffer }) => first?.kind === "buffer" && first.buffer === buffer);
  const tasks = plan.tasks.map((task) => {
    const clears: Launch[] = [];
    const rest = mapLaunches(task.steps, (launch) =>
      clearsTally(launch) && clears.push(launch) ? [] : [launch],
    );
    return { ...task, steps: [...clears, ...rest] };
  });
  return { ...plan, tasks, outputs };
}

function wordsOf({ output, offset }: Watched, outputs: readonly OutputData[]): Uint32Array {
  const bytes = outputs.find(({ name }) => name === output)?.bytes ?? [];
  return new Uint32Array(new Uint8Array(bytes).buffer).subarray(offset);
}

function fromOrderKey(key: number): number {
  return new Float32Array(Uint32Array.of(key >>> 31 ? key & 0x7fffffff : ~key).buffer)[0] as number;
}

export function readingOf(watched: Watched, outputs: readonly OutputData[]): Reading {
  const words = wordsOf(watched, outputs);
  const counter = (index: number): number => (words[2 * index] ?? 0) + (words[2 * index + 1] ?? 0) * 2 ** 32;
  return {
    count: counter(0),
    nanCount: counter(1),
    infiniteCount: counter(2),
    bornCount: counter(3),
    farCount: counter(4),
    ranges: partNames(watched.port).map((_, part) => {
      const [low = 0, high = 0] = words.subarray(RANGES + 2 * part);
      return high === 0 ? undefined : { min: fromOrderKey(~low), max: fromOrderKey(high) };
    }),
  };
}

export function binsOf(watched: Watched, outputs: readonly OutputData[], part: number): number[] {
  const start = RECORD_WORDS + part * BIN_COUNT;
  return [...wordsOf(watched, outputs).subarray(start, start + BIN_COUNT)];
}
