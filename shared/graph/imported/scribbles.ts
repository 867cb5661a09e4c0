import type { Library } from "../../library/types";
import type { KernelArgument } from "../../plan/types";
import { outline } from "../../scribble/outline";
import { uniqueKey } from "../edits/names";
import type { FlatGraph, FlatNode } from "../flat/flat-graph";
import type { HostValues } from "../flat/host-values";
import { textOf } from "../own-code";
import type { BodyLine } from "../to-scribble/body";
import type { UsedDefinition } from "../to-scribble/definitions";
import { isWhole } from "../to-scribble/literals";
import { Scribble } from "../to-scribble/scribble";
import { kernelOf } from "./buffers";
import {
  bodyLines,
  changeHeader,
  type ListedPoem,
  linesOf,
  literalFor,
  opened,
  type Tree,
  withPoems,
} from "./listing";
import { kernelIn } from "./nodes";
import { DEFINITIONS_KEY } from "./sockets";

const SLIDERS = "qb_sliders";

/** The build sets these, and the core library gives way to whoever has defined them. */
const BUILD_MACROS = ["QB_LANES", "QB_GPU"];

export interface WrittenImport {
  scribble: BodyLine[];
  kernel: string;
  /** The argument that follows the poem's own, if it has live sliders. */
  liveValues: KernelArgument[];
}

/** The text of a graph's imported poems: one scribble for each Definitions node. */
export class ImportedScribbles {
  readonly all: BodyLine[][] = [];
  readonly kernelNames = new Set<string>();
  private readonly written = new Map<FlatNode, WrittenImport>();
  private readonly children = new Map<FlatNode | undefined, FlatNode[]>();
  private readonly library: Library;
  private taken?: Set<string>;

  constructor(
    graph: FlatGraph,
    private readonly values: HostValues,
    private readonly bake: boolean,
  ) {
    this.library = graph.library;
    const poemsByDefinitions = new Map<FlatNode, FlatNode[]>();
    for (const node of graph.nodes) {
      this.children.getOrInsert(node.parent, []).push(node);
      if (node.source.type === "@definitions") poemsByDefinitions.set(node, []);
    }
    for (const poem of graph.nodes.filter(({ source }) => kernelIn(source))) {
      const source = poem.wires.get(DEFINITIONS_KEY)?.node;
      poemsByDefinitions.getOrInsert(source?.source.type === "@definitions" ? source : poem, []).push(poem);
    }
    for (const [owner, poems] of poemsByDefinitions) {
      const code = owner.source.type === "@definitions" ? owner.source.code : undefined;
      const entries = poems.map((poem) => [poem, this.write(poem)] as const);
      const listed = entries.flatMap(([, { listing }]) => listing ?? []);
      const scribble = withPoems(code ? linesOf(code, owner.origin) : [], listed);
      this.all.push(scribble);
      for (const [poem, { kernel, liveValues }] of entries)
        this.written.set(poem, { scribble, kernel, liveValues });
    }
  }

  of(poem: FlatNode): WrittenImport {
    return this.written.get(poem) as WrittenImport;
  }

  private write(poem: FlatNode): Omit<WrittenImport, "scribble"> & { listing?: ListedPoem } {
    const { name } = kernelOf(poem);
    if (poem.source.type === "@kernel") return { kernel: name, liveValues: [] };
    // A poem that was copied needs a name of its own.
    const kernel = this.kernelNames.has(name)
      ? uniqueKey(name, (each) => this.kernelNames.has(each), "_")
      : name;
    this.kernelNames.add(kernel);
    const words: Extract<KernelArgument, { kind: "values" }>["words"] = [];
    const tree: Tree<FlatNode> = {
      sourceOf: ({ source }) => source,
      childrenOf: (node) => this.children.get(node) ?? [],
      pathOf: ({ origin }) => origin,
      componentsOf: (node, socket) => {
        const { components } = this.values.ofInput(node, socket);
        const count = socket.type === "point" ? 2 : socket.type === "vector" ? 3 : 1;
        return Array.from({ length: count }, (_, index) => {
          const value = components[components.length === 1 ? 0 : index] ?? 0;
          if (this.bake && typeof value === "number")
            return literalFor(socket, isWhole(socket.type) ? Math.trunc(value) : value);
          const word = `${SLIDERS}[${words.push({ type: isWhole(socket.type) ? "int" : "float", value }) - 1}]`;
          return isWhole(socket.type) ? `as_int(${word})` : word;
        });
      },
    };
    const body = bodyLines(tree, poem);
    const parameter = words.length > 0 ? `__constant float *${SLIDERS}` : undefined;
    const header = changeHeader(poem.source.code ?? "", name, kernel, parameter);
    const lines = [...linesOf(opened(header), poem.origin), ...body, { text: "}", node: poem.origin }];
    return {
      kernel,
      liveValues: parameter ? [{ kind: "values", words }] : [],
      listing: { name: kernel, lines },
    };
  }

  private get text(): string {
    return this.all.map(textOf).join("\n");
  }

  /** Generated text, with its names changed where imported text has them too. */
  makeWay(text: string): string {
    if (this.all.length === 0) return text;
    this.taken ??= new Set(outline({ path: "", text: this.text }).items.flatMap(({ names }) => names));
    const { taken } = this;
    const { items } = this.library;
    return text.replace(
      /((?:__verse|__stanza|@VCALL|@SCALL)\s+)?(\w+)/g,
      (whole, keyword = "", name: string) => {
        const isDefinedHere = keyword || items.has(name) || items.has(`poem ${name}`);
        if (!taken.has(name) || !isDefinedHere || BUILD_MACROS.includes(name)) return whole;
        return keyword + uniqueKey(`${name}_of_graph`, (each) => taken.has(each), "_");
      },
    );
  }

  /** One scribble of the imported text and then the generated, which its macros must not reach. */
  joinedWith(path: string, definitions: readonly UsedDefinition[], poems: readonly BodyLine[][]): Scribble {
    const renamed = <Piece extends { text: string }>(piece: Piece): Piece => ({
      ...piece,
      text: this.makeWay(piece.text),
    });
    const macros = [...new Set(this.text.match(/(?<=^[ \t]*#[ \t]*define[ \t]+)\w+/gm))];
    const ends = macros.flatMap((name) => (BUILD_MACROS.includes(name) ? [] : { text: `#undef ${name}` }));
    const opening = ends.length > 0 && definitions.length > 0 ? [...this.all, ends] : this.all;
    return new Scribble(
      path,
      definitions.map(renamed),
      poems.map((lines) => lines.map(renamed)),
      opening,
    );
  }
}
