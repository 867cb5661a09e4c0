import { postOrder } from "../graph/checks/traversal";
import { bufferBinding } from "../graph/flat/extents";
import { type FlatNode, type Port, poemOf, portOf } from "../graph/flat/flat-graph";
import type { Flattened } from "../graph/flat/flatten";
import { lengthParameter, passParameter } from "../graph/flat/host-values";
import { kernelIn } from "../graph/imported/nodes";
import { carriedSockets, nextKey } from "../graph/shape";
import type { BufferInfo, Buffers } from "../graph/to-scribble/buffers";
import { fail } from "../protocol/diagnostic-error";
import { type Expression, operate, parametersOf, rounded } from "./expression";
import { ImportedTasks } from "./imported-tasks";
import { launchShape } from "./launch";
import { launchBounds } from "./launch-bounds";
import type { Programs } from "./programs";
import type { KernelArgument, Launch, Step, Task } from "./types";
import { type PlannedWarning, planWarning } from "./warnings";

interface Draft extends Task {
  owner: FlatNode;
}

function expressionsIn(step: Step): Expression[] {
  if (step.kind === "repeat") return [step.count, ...step.steps.flatMap(expressionsIn)];
  if (step.kind !== "launch") return [];
  const ofArgument = (argument: KernelArgument): Expression[] => {
    if (argument.kind === "value") return argument.components;
    return argument.kind === "values" ? argument.words.map(({ value }) => value) : [];
  };
  return [...step.global, ...step.arguments.flatMap(ofArgument)];
}

/** Turns the poems and host nodes of a flat graph into the tasks of a run plan. */
export class TaskPlanner {
  readonly warnings: PlannedWarning[] = [];
  readonly imported: ImportedTasks;
  private readonly nodesByPoem = new Map<FlatNode, FlatNode[]>();
  private readonly units: FlatNode[];

  constructor(
    private readonly flat: Flattened<unknown>,
    private readonly buffers: Buffers,
    private readonly programs: Programs,
  ) {
    this.imported = new ImportedTasks(flat, buffers, programs, this.prepare.bind(this));
    const live = flat.graph.nodes.filter((node) => flat.live.has(node));
    this.units = live.filter((node) => (poemOf(node) ?? node) === node);
    for (const unit of this.units) if (unit.definition.kind === "poem") this.nodesByPoem.set(unit, []);
    for (const node of live)
      if (node.definition.kind !== "poem") this.nodesByPoem.get(poemOf(node) ?? node)?.push(node);
  }

  /** The tasks at top level, or within a Passes frame, in an order that works. */
  tasksIn(frame?: FlatNode): Task[] {
    const units = this.units.filter(({ parent }) => parent === frame);
    const drafts = units.flatMap((owner) => this.tasksOf(owner).map((task): Draft => ({ ...task, owner })));
    const writers = new Map(
      drafts.flatMap((draft) => draft.writes.map((buffer) => [buffer, draft] as const)),
    );
    const measurers = new Map(
      drafts.flatMap((draft) =>
        draft.steps.flatMap((step) => (step.kind === "measure" ? [[step.parameter, draft] as const] : [])),
      ),
    );
    const lengthsFor = ({ steps }: Task): Draft[] =>
      measurers.size === 0
        ? []
        : steps
            .flatMap(expressionsIn)
            .flatMap(parametersOf)
            .flatMap((name) => measurers.get(name) ?? []);
    const needs = (draft: Draft): Draft[] => [
      ...draft.reads.flatMap((buffer) => writers.get(buffer) ?? []),
      ...lengthsFor(draft),
    ];
    const ordered = postOrder(drafts, needs, {
      onCycle: ({ owner }) =>
        fail("cycle", `${owner.label} needs its own result before it can run.`, { node: owner.origin }),
    });
    return ordered.map(({ reads, writes, steps }) => ({ reads, writes, steps }));
  }

  private name(port: Port): string {
    return this.buffers.of(port).name;
  }

  private tasksOf(node: FlatNode): Task[] {
    const { kind, type } = node.definition;
    if (kernelIn(node.source)) return this.imported.tasksOf(node);
    if (kind === "poem") return this.poemTasks(node);
    if (kind === "passes") return [this.passesTask(node)];
    if (type === "@feedback") return this.feedbackTasks(node);
    if (type !== "@length") return [];
    const buffer = this.name(
      node.wires.get("value") ??
        fail("unwired", `${node.label} needs a number wired in.`, { node: node.origin }),
    );
    return [
      { reads: [buffer], writes: [], steps: [{ kind: "measure", buffer, parameter: lengthParameter(node) }] },
    ];
  }

  /** Clears a buffer, or fills it from another. */
  private prepare(owner: FlatNode, { name, byteLength }: BufferInfo, source?: string): Launch {
    const wordCount = operate("/", byteLength, 4);
    return {
      kind: "launch",
      node: owner.origin,
      ...this.programs.take(source ? "copy_buffer" : "clear_buffer"),
      arguments: [
        ...[name, source ?? []].flat().map((buffer): KernelArgument => ({ kind: "buffer", buffer })),
        { kind: "value", type: "int", components: [wordCount] },
      ],
      ...launchShape([wordCount], { kind: "rows" }),
    };
  }

  private poemTasks(poem: FlatNode): Task[] {
    const nodes = this.nodesByPoem.get(poem) ?? [];
    // A poem that is wanted only for its size has nothing to run.
    if (!nodes.some(({ definition }) => definition.effect)) return [];
    const { program, kernel, domain, reads, writes, ...written } = this.programs.write(poem, nodes);
    const steps: Step[] = [];
    for (const node of nodes) {
      for (const socket of node.inputs.filter(({ whole }) => whole)) {
        const source = node.wires.get(socket.key);
        const isChained = node.outputs.some(({ key }) => key === socket.key);
        if (source && !isChained && poemOf(source.node) === poem) {
          fail(
            "needs-split",
            `${node.label} needs all of ${source.node.label} at once, so it must be in a later poem.`,
            { node: node.origin },
          );
        }
      }
      for (const socket of node.outputs.filter(({ whole }) => whole)) {
        const buffer = this.buffers.of({ node, socket });
        if (buffer.port.node !== node) continue;
        const binding = bufferBinding(buffer.port);
        const before = binding?.role === "inout" ? node.wires.get(socket.key) : undefined;
        const source = before && this.name(before);
        if (source) reads.push(source);
        // Within a stanza, a verse may never run.
        const mayStayUnwritten =
          binding?.role === "inout" || "clear" in (binding?.options ?? {}) || node.parent !== poem;
        if (source || mayStayUnwritten) steps.push(this.prepare(poem, buffer, source));
      }
    }
    const isProgressive = nodes.some(({ definition }) => definition.code?.tags.progressive !== undefined);
    const progress = isProgressive ? { progress: `${poem.id}/progress` } : {};
    steps.push({
      kind: "launch",
      node: poem.origin,
      program,
      kernel,
      arguments: written.arguments,
      ...launchShape(domain, written.layout),
      ...launchBounds(poem, nodes, domain, this.flat.extents),
      ...progress,
    });
    const warnings = nodes.flatMap((node) => planWarning(node, (key) => this.name(portOf(node, key))) ?? []);
    this.warnings.push(...warnings);
    return [
      {
        reads: [...new Set(reads)],
        writes,
        steps: [...steps, ...warnings.flatMap(({ measures }) => measures)],
      },
    ];
  }

  private passesTask(passes: FlatNode): Task {
    const inner = this.tasksIn(passes);
    const carried = carriedSockets(passes.source).map(({ key }) => ({
      current: this.buffers.of(portOf(passes, key)),
      start: this.name(passes.wires.get(key) as Port),
      next: passes.wires.get(nextKey(key)),
    }));
    const writes = [...carried.map(({ current }) => current.name), ...inner.flatMap((task) => task.writes)];
    const reads = [...carried.map(({ start }) => start), ...inner.flatMap((task) => task.reads)];
    const repeat: Step = {
      kind: "repeat",
      count: operate("max", 0, rounded(this.flat.extents.values.scalar(passes, "count"))),
      index: passParameter(passes),
      steps: inner.flatMap((task) => task.steps),
      swaps: carried.flatMap(({ current, next }) =>
        next ? [[current.name, this.name(next)] as [string, string]] : [],
      ),
    };
    return {
      reads: [...new Set(reads)].filter((buffer) => !writes.includes(buffer)),
      writes,
      steps: [...carried.map(({ current, start }) => this.prepare(passes, current, start)), repeat],
    };
  }

  private feedbackTasks(feedback: FlatNode): Task[] {
    const buffer = this.name(portOf(feedback));
    const initial = this.name(feedback.wires.get("start") as Port);
    const nextPort = feedback.wires.get("next");
    const recall: Task = { reads: [initial], writes: [buffer], steps: [{ kind: "recall", buffer, initial }] };
    if (!nextPort) return [recall];
    const next = this.name(nextPort);
    return [recall, { reads: [next], writes: [], steps: [{ kind: "remember", buffer, next }] }];
  }
}
