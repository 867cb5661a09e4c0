import { listControls } from "#shared/graph/edits/controls";
import { sourceExtent } from "#shared/graph/flat/extents";
import { type FlatNode, inputNamed } from "#shared/graph/flat/flat-graph";
import type { Flattened, SourceInfo, SourceRequest } from "#shared/graph/flat/flatten";
import { HostValues } from "#shared/graph/flat/host-values";
import { DEFAULT_TIMELINE, type GraphDocument } from "#shared/graph/schema";
import type { Socket } from "#shared/library/types";
import type { PlannedGraph } from "#shared/plan/plan-graph";
import { RUN_FORMAT, type RunFile } from "./run-file";

type Source = SourceInfo & SourceRequest;

/** The parameters behind one unwired input, with their values at a frame. */
function parametersAt(node: FlatNode, socket: Socket, frame: number): Record<string, number> {
  const values = new HostValues({ frame, timeline: undefined, bake: true }, () => []);
  values.ofInput(node, socket);
  return values.parameters;
}

/** Sampled, so that a host needs to know nothing of easing or colour spaces. */
function sampleKeyframes({ live }: Flattened<Source>, used: RunFile["parameters"]): RunFile["keyframes"] {
  const samples: RunFile["keyframes"] = {};
  for (const node of live) {
    for (const socket of node.inputs.filter(({ key }) => !node.wires.has(key))) {
      const last = node.source.keyframes?.[socket.key]?.at(-1)?.frame;
      if (last === undefined) continue;
      const frames = Array.from({ length: Math.max(0, Math.ceil(last)) + 1 }, (_, frame) =>
        parametersAt(node, socket, frame),
      );
      for (const name of Object.keys(frames[0] ?? {}))
        if (Object.hasOwn(used, name)) samples[name] = frames.map((values) => values[name] as number);
    }
  }
  return samples;
}

function describeControls(
  document: GraphDocument,
  { graph, live, sources }: Flattened<Source>,
  inputs: RunFile["inputs"],
  used: RunFile["parameters"],
): RunFile["controls"] {
  const controlOf = (node: FlatNode, key: string): FlatNode | undefined => {
    const source = node.wires.get(key)?.node;
    return source?.definition.type === "@control" ? (controlOf(source, "value") ?? source) : undefined;
  };
  // A menu's choice is written into the code.
  const fixed = new Set(
    [...live]
      .filter(({ definition }) => definition.type !== "@control")
      .flatMap((node) => node.inputs.flatMap(({ key, options }) => (options && controlOf(node, key)) ?? [])),
  );
  const controls = listControls(document).map(({ id, name, socket: { type, min, max, options } }) => {
    const node = graph.nodes.find((each) => each.id === id);
    const isFree = node && !node.wires.has("value") && !fixed.has(node);
    const own = isFree ? Object.keys(parametersAt(node, inputNamed(node, "value"), 0)) : [];
    const readers = [...sources.keys()].filter((reader) => node && controlOf(reader, "file") === node);
    const files = Object.keys(inputs).filter((input) =>
      readers.some((reader) => sourceExtent(reader)[0] === inputs[input]?.shape[0]),
    );
    const parameters = own.length > 0 && own.every((each) => Object.hasOwn(used, each)) ? own : undefined;
    return [name, { type, min, max, options, parameters, inputs: files.length > 0 ? files : undefined }];
  });
  return Object.fromEntries(controls);
}

/** `fileOf` says where a source will lie. */
export function describeRun(
  document: GraphDocument,
  planned: PlannedGraph<Source>,
  fileOf: (source: Source) => string,
): Omit<RunFile, "source"> {
  const { flat, parameters, buffers, tasks, labels } = planned;
  const inputs: RunFile["inputs"] = {};
  for (const [name, source] of Object.entries(planned.sources)) {
    const { kind, column, format } = source;
    const reader = [...flat.sources].find(([, each]) => each === source)?.[0] as FlatNode;
    inputs[name] = { kind, file: fileOf(source), column, format, shape: sourceExtent(reader) };
  }
  return {
    format: RUN_FORMAT,
    timeline: document.timeline ?? DEFAULT_TIMELINE,
    controls: describeControls(document, flat, inputs, parameters),
    parameters: { frame: 0, ...parameters },
    keyframes: sampleKeyframes(flat, parameters),
    inputs,
    programs: Object.fromEntries(
      [...planned.builds].map(([name, { defines, flags }]) => [name, { defines, flags }]),
    ),
    buffers,
    tasks,
    outputs: planned.outputs.map(({ name, buffer, format, shape }) => {
      const label = document.nodes[name]?.type === "@output" ? labels.get(name) : undefined;
      return { name, label, buffer, format, shape };
    }),
  };
}
