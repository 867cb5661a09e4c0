import type { ELK, ElkNode } from "elkjs/lib/elk-api";
import { basename, extname } from "pathe";
import type { Library } from "../../library/types";
import { fail } from "../../protocol/diagnostic-error";
import type { CompileOptions, SourceFile } from "../../scribble/types";
import { withoutUndefined } from "../edits/draft";
import { idIssuer, uniqueLabel } from "../edits/names";
import { GAP } from "../edits/node-size";
import { tidyLayout } from "../edits/tidy";
import { tidyHere } from "../edits/tidy-here";
import { DOCUMENT_LIMITS, formatCount } from "../file/limits";
import { newDocument } from "../file/new-document";
import { bufferForm, companionOf, isBuffer, isPicture, keyOf } from "../imported/parameters";
import { DEFINITIONS_KEY } from "../imported/sockets";
import type { GraphDocument, GraphNode, ImportedKernel, Nodes, PoemParameter, SocketRef } from "../schema";
import type { Statement } from "./statements";
import { type ScribblePoem, takeApart } from "./take-apart";

/** Arranging along wires takes time by the cube of the poems' count: minutes for a thousand. */
const MAX_ARRANGED_POEMS = 50;

/** Lays nodes out in the file's order, as lines of text are. */
const IN_ROWS = {
  async layout({ id, children = [] }: ElkNode): Promise<ElkNode> {
    const rowLength = Math.ceil(Math.sqrt(children.length));
    let [x, y, bottom] = [0, 0, 0];
    for (const [index, child] of children.entries()) {
      if (index % rowLength === 0) [x, y] = [0, bottom];
      Object.assign(child, { x, y });
      x += (child.width ?? 0) + GAP;
      bottom = Math.max(bottom, y + (child.height ?? 0) + GAP);
    }
    return { id, children };
  },
} as unknown as ELK;

class GraphBuilder {
  readonly nodes: Nodes = {};
  private count = 0;
  private readonly idFor = idIssuer((key) => key in this.nodes);
  /** The last writer of each buffer that poems share. */
  private readonly buffers = new Map<string, { from: SocketRef; parameter: PoemParameter }>();
  private size: string | undefined;

  add(name: string, node: Omit<GraphNode, "x" | "y">): string {
    if (++this.count > DOCUMENT_LIMITS.nodes)
      fail("too-many-nodes", `As a graph this would have over ${formatCount(DOCUMENT_LIMITS.nodes)} nodes.`);
    const id = this.idFor(name);
    this.nodes[id] = withoutUndefined({ ...node, x: 0, y: 0 });
    return id;
  }

  private addStatements(parent: string, statements: readonly Statement[]): void {
    for (const [index, { children = [], ...node }] of statements.entries()) {
      const name = node.type === "@code" ? "code" : (/^\w+/.exec(node.code ?? "")?.[0] ?? "block");
      this.addStatements(this.add(name, { ...node, parent, order: index + 1 }), children);
    }
  }

  /** Poems share an array by its name and type, and their only picture by its format alone. */
  private sharingKey({ parameters }: ImportedKernel, parameter: PoemParameter): string {
    const isOnlyPicture = isPicture(parameter) && parameters.filter(isPicture).length === 1;
    return JSON.stringify([isOnlyPicture ? "" : parameter.name, bufferForm(parameter), parameter.parts]);
  }

  private sourceFor(kernel: ImportedKernel, parameter: PoemParameter): SocketRef | undefined {
    if (isBuffer(parameter)) return this.buffers.get(this.sharingKey(kernel, parameter))?.from;
    const side = /(?:^|_)(width|height)$/i.exec(parameter.name)?.[1]?.toLowerCase();
    const isWhole = parameter.kind === "value" && /^u?int$/.test(String(parameter.parts));
    if (!side || !isWhole || companionOf(kernel, parameter) || !kernel.parameters.some(isPicture))
      return undefined;
    this.size ??= this.add("canvas", { type: "@size", label: "Canvas size" });
    return { node: this.size, socket: side };
  }

  addPoem({ kernel, text }: ScribblePoem, definitions: string): void {
    const wires: Record<string, SocketRef> = {
      [DEFINITIONS_KEY]: { node: definitions, socket: DEFINITIONS_KEY },
    };
    for (const parameter of kernel.parameters) {
      const source = this.sourceFor(kernel, parameter);
      if (source) wires[keyOf(kernel, parameter)] = source;
    }
    const node = this.add(kernel.name, {
      type: text ? "@code-poem" : "@kernel",
      wires,
      code: text?.header,
      kernel,
    });
    this.addStatements(node, text?.statements ?? []);
    for (const parameter of kernel.parameters.filter((each) => isBuffer(each) && !each.readOnly)) {
      const key = this.sharingKey(kernel, parameter);
      this.buffers.delete(key);
      this.buffers.set(key, { from: { node, socket: keyOf(kernel, parameter) }, parameter });
    }
  }

  /** The last picture goes to a Viewer, and each array to an Output. */
  addResults(): void {
    const results = [...this.buffers.values()];
    const picture = results.findLast(({ parameter }) => isPicture(parameter))?.from;
    if (picture) this.add("viewer", { type: "@viewer", wires: { picture } });
    const labels: string[] = [];
    for (const { from, parameter } of results.filter((result) => !isPicture(result.parameter))) {
      const label = uniqueLabel(parameter.name, labels);
      labels.push(label);
      this.add(label, { type: "@output", label, wires: { value: from } });
    }
  }
}

/** A poem of the standard library is wanted only where it prepares the pixels of one of the file's own. */
function isWanted({ kernel, isIncluded }: ScribblePoem, poems: readonly ScribblePoem[]): boolean {
  if (!isIncluded) return true;
  const formats = poems.flatMap((poem) =>
    poem.isIncluded ? [] : poem.kernel.parameters.map(({ format }) => format),
  );
  return kernel.parameters.some(({ format }) => format && formats.includes(format));
}

export interface ImportOptions extends Pick<CompileOptions, "resolveInclude"> {
  library: Library;
}

/** Any scribble or OpenCL C file as a graph. Throws a `DiagnosticError` if it does not compile. */
export async function importScribble(
  source: SourceFile,
  { library, resolveInclude }: ImportOptions,
): Promise<GraphDocument> {
  const { definitions, poems } = takeApart(source, resolveInclude);
  const builder = new GraphBuilder();
  const name = basename(source.path);
  const id = builder.add("definitions", { type: "@definitions", label: name, code: definitions });
  for (const poem of poems) if (isWanted(poem, poems)) builder.addPoem(poem, id);
  builder.addResults();
  const document = { ...newDocument(), title: basename(name, extname(name)), nodes: builder.nodes };
  const target = { library, document };
  const isCrowded = poems.length > MAX_ARRANGED_POEMS;
  const tidied = await (isCrowded ? tidyLayout(target, undefined, IN_ROWS) : tidyHere(target));
  return tidied.ok ? tidied.document : document;
}
