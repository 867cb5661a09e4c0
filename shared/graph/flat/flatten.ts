import type { Library } from "../../library/types";
import { evaluateIfKnown, type Parameters } from "../../plan/expression";
import { DiagnosticError, fail } from "../../protocol/diagnostic-error";
import { VIEW_OUTPUT } from "../../protocol/preview";
import type { Diagnostic } from "../../scribble/types";
import { checkDocument } from "../checks/check-document";
import type { GraphDocument, SocketRef } from "../schema";
import { Distortions } from "./distortions";
import { Edges } from "./edges";
import { Extents, SIDES, sourceExtent } from "./extents";
import { type Extent, type FlatGraph, type FlatNode, type Port, walk } from "./flat-graph";
import type { Circumstances } from "./host-values";
import { inlineGroups } from "./inline-groups";
import { finishReductions } from "./reductions";
import {
  DISPLAY,
  encodePicture,
  findResults,
  fitToDisplay,
  photosIn,
  type Result,
  type Sizing,
  shrinkPhotos,
} from "./results";
import { dropUnreadCarries } from "./unread-carries";

export interface SourceRequest {
  kind: "photo" | "table";
  file: string;
  column: string;
}

export interface SourceInfo {
  format: string;
  shape: number[];
  warnings: string[];
}

/**
 * Rewrites the finished graph for profiling, and gives more results to read back. Every node that it adds
 * runs. `probed` is the output that the `probe` option names.
 */
export type Instrument = (
  flat: Pick<Flattened<unknown>, "graph" | "live" | "extents" | "results"> & { probed?: Port },
) => Result[];

export interface FlattenOptions<Source extends SourceInfo> extends Omit<Circumstances, "changed"> {
  /** In place of the document's size. A picture with a size of its own, as a photo has, is scaled to fit it. */
  size?: { width: number; height: number };
  probe?: SocketRef;
  instrument?: Instrument;
  pictureFormat: "srgb8" | "srgb16";
  /** For an export: only controls, sizes and what changes with time stay parameters. */
  bake: boolean;
  /** Throws a `DiagnosticError` for a file that cannot be read. */
  openSource(request: SourceRequest): Promise<Source>;
}

/** A graph with nothing left implicit, and only the nodes that its results need. */
export interface Flattened<Source> {
  graph: FlatGraph;
  live: ReadonlySet<FlatNode>;
  extents: Extents;
  results: Result[];
  sources: ReadonlyMap<FlatNode, Source>;
  /** The size that the picture has when neither a display nor another size is given. */
  fullSize(parameters: Parameters): { width: number; height: number } | undefined;
  /** Problems that do not stop the run. */
  diagnostics: Diagnostic[];
}

/** Faults stop the run only where its results depend on them. */
function throwIfNeeded(diagnostics: readonly Diagnostic[], live: ReadonlySet<FlatNode>): void {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (errors.length === 0) return;
  const origins = [...live].map(({ origin }) => `${origin}/`);
  const isNeeded = ({ node }: Diagnostic): boolean =>
    node === undefined || origins.some((origin) => origin.startsWith(`${node}/`));
  if (errors.some(isNeeded)) throw new DiagnosticError(diagnostics);
}

async function openSources<Source extends SourceInfo>(
  graph: FlatGraph,
  { values }: Extents,
  options: FlattenOptions<Source>,
  diagnostics: Diagnostic[],
): Promise<Map<FlatNode, Source>> {
  const sources = new Map<FlatNode, Source>();
  for (const node of graph.nodes) {
    const { type } = node.definition;
    if (type !== "@photo" && type !== "@table") continue;
    try {
      const file =
        String(values.baked(node, "file")) || fail("no-file", `${node.label} has no file yet. Choose one.`);
      const column = type === "@table" ? String(values.baked(node, "column")) : "";
      const source = await options.openSource({ kind: type === "@photo" ? "photo" : "table", file, column });
      sources.set(node, source);
      node.format = source.format;
      for (const [index, name] of sourceExtent(node).entries())
        values.parameter(name, source.shape[index] ?? 1);
      for (const message of source.warnings)
        diagnostics.push({ severity: "warning", code: "source-note", message, node: node.origin });
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      diagnostics.push(...error.diagnostics.map((diagnostic) => ({ ...diagnostic, node: node.origin })));
    }
  }
  return sources;
}

function fullSizeOf(
  picture: Extent,
  parameters: Parameters,
  document: GraphDocument,
): ReturnType<Flattened<unknown>["fullSize"]> {
  const unreduced = {
    ...parameters,
    width: document.width,
    height: document.height,
    [DISPLAY[0]]: Number.MAX_VALUE,
    [DISPLAY[1]]: Number.MAX_VALUE,
  };
  const [width, height] = picture.map((side) => evaluateIfKnown(side, unreduced));
  return width && height ? { width, height } : undefined;
}

/** Throws a `DiagnosticError` if the graph cannot run. `library` holds the document's own definitions. */
export async function flatten<Source extends SourceInfo>(
  library: Library,
  document: GraphDocument,
  options: FlattenOptions<Source>,
): Promise<Flattened<Source>> {
  const diagnostics = checkDocument(library, document);
  const { graph, probed } = inlineGroups(library, document, options.probe);
  const results = findResults(graph, probed);
  const isRootEffect = ({ definition, outputs }: FlatNode): boolean =>
    definition.effect === true && !outputs.some(({ whole }) => whole);
  const roots = [...results.map(({ sink }) => sink), ...graph.nodes.filter(isRootEffect)];
  throwIfNeeded(
    diagnostics,
    walk(roots, () => undefined),
  );

  // Numbers and charts must not change with the window's size, so with them the graph runs at full size.
  const { display } = options;
  const isReduced = display !== undefined && results.every(({ name }) => name === VIEW_OUTPUT);
  const extents = new Extents((now) => (isReduced ? now.display : options.size) ?? document, {
    ...options,
    timeline: document.timeline,
  });
  const edges = new Edges(graph, extents);
  const sources = await openSources(graph, extents, options, diagnostics);
  const small = isReduced
    ? [extents.canvas, ...photosIn(graph).map((photo) => fitToDisplay(sourceExtent(photo)))]
    : [];
  if (display) {
    for (const side of SIDES)
      extents.values.parameter(`display.${side}`, (now) => (now.display ?? display)[side]);
  }
  if (isReduced) shrinkPhotos(graph, edges);
  finishReductions(graph, edges);
  extents.noteInputs(graph);

  const domainSource = (node: FlatNode): FlatNode | undefined => extents.domainSource(node)?.node;
  const distortions = new Distortions(graph);
  throwIfNeeded(
    diagnostics,
    walk(roots, domainSource, (node) => distortions.expand(node)),
  );
  const sizing: Sizing = display ? { kind: "display", small } : { kind: options.size ? "canvas" : "own" };
  const [picture = []] = results.map((result) =>
    encodePicture(result, options.pictureFormat, sizing, extents, edges),
  );
  const live = walk(roots, domainSource, (node) => edges.connect(node));
  if (options.instrument) {
    const firstAdded = graph.nodes.length;
    results.push(...options.instrument({ graph, live, extents, results, probed }));
    const added = graph.nodes.slice(firstAdded);
    roots.push(...added);
    walk(added, domainSource, (node) => {
      if (live.has(node)) return;
      live.add(node);
      distortions.expand(node);
      edges.connect(node);
    });
  }
  return {
    graph,
    live: dropUnreadCarries(roots, extents),
    extents,
    results: results.filter(({ sink }) => sink.wires.size > 0),
    sources,
    fullSize: (parameters) => fullSizeOf(picture, parameters, document),
    diagnostics,
  };
}
