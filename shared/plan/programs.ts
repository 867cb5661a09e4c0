import type { FlatGraph, FlatNode } from "../graph/flat/flat-graph";
import { ImportedScribbles } from "../graph/imported/scribbles";
import type { BodyLine } from "../graph/to-scribble/body";
import { Definitions } from "../graph/to-scribble/definitions";
import { Names } from "../graph/to-scribble/names";
import { type PoemContext, type WrittenPoem, writePoem } from "../graph/to-scribble/poem-writer";
import { Scribble } from "../graph/to-scribble/scribble";
import type { Layout } from "../graph/to-scribble/work-groups";
import { type Expression, product } from "./expression";
import { type BuildOptions, buildOptions } from "./launch";
import type { KernelArgument, Launch } from "./types";

type Kernel = Pick<Launch, "program" | "kernel">;

export interface PlannedPoem extends Kernel {
  node: string;
  /** What exports and profiles call its kernel. */
  name: string;
  itemCount: Expression;
}

/** A program: the name of its scribble, and how to build it. */
export interface Build extends BuildOptions {
  scribble: string;
  /** It is one poem of the graph, whose work items each loop over many lanes and never wait for each other on a CPU. */
  isInLanes?: boolean;
}

interface Draft {
  definitions: Definitions;
  poems: BodyLine[][];
}

const ANONYMOUS_KERNEL = "graph_poem";

/**
 * Writes a graph's poems into programs. For people, they all go in one, named after their nodes. For
 * running, each has its own and nothing in it has a name, so that an edit rebuilds one poem, a renaming
 * none, and poems that do the same share a build, in this document or any other.
 */
export class Programs {
  readonly poems: PlannedPoem[] = [];
  readonly builds = new Map<string, Build>();
  private readonly drafts = new Map<string, Draft>();
  private readonly namesByText = new Map<string, string>();
  private readonly names: Map<FlatNode, string>;
  private readonly imported: ImportedScribbles;

  constructor(
    graph: FlatGraph,
    private readonly context: Omit<PoemContext, "definitions" | "anonymous">,
    /** The name of the one program for people. */
    private readonly soleName: string | undefined,
  ) {
    this.imported = new ImportedScribbles(graph, context.extents.values, context.bake);
    // People get all that was imported, whether it runs or not.
    if (soleName !== undefined && this.imported.all.length > 0) this.open(soleName);
    // Every poem gets its name, used or not, so that looking at another result renames none.
    const names = new Names([...graph.library.items.keys(), ...this.imported.kernelNames]);
    const poems = graph.nodes.filter(({ definition }) => definition.kind === "poem");
    this.names = new Map(
      poems.map((poem) => [poem, names.issue(`${poem.label.replace(/\bpoem$/i, "") || "my"} poem`)]),
    );
  }

  private open(name: string): Draft {
    return this.drafts.getOrInsertComputed(name, () => ({
      definitions: new Definitions(this.context.library),
      poems: [],
    }));
  }

  /** Writes a poem of the graph. */
  write(poem: FlatNode, nodes: readonly FlatNode[]): WrittenPoem & Kernel {
    const name = this.names.get(poem) as string;
    const anonymous = this.soleName === undefined;
    const kernel = anonymous ? ANONYMOUS_KERNEL : name;
    const ownScribble = this.soleName ?? name;
    const { definitions, poems } = this.open(ownScribble);
    const written = writePoem(kernel, poem, nodes, { ...this.context, definitions, anonymous });
    poems.push(written.lines);

    const text = written.lines.map((line) => line.text).join("\n");
    const scribble = this.namesByText.getOrInsert(text, ownScribble);
    if (scribble !== ownScribble) this.drafts.delete(ownScribble);
    const isInLanes = anonymous && (written.layout.kind === "rows" || written.layout.kind === "blocks");
    const program = this.build(scribble, written.layout, isInLanes);
    this.poems.push({ node: poem.origin, program, kernel, name, itemCount: product(written.domain) });
    return { ...written, program, kernel };
  }

  /** An imported poem shares a program with its definitions and their other poems. */
  takeImported(poem: FlatNode, itemCount: Expression): Kernel & { liveValues: KernelArgument[] } {
    const { scribble, kernel, liveValues } = this.imported.of(poem);
    const name = this.soleName ?? `imported_${this.imported.all.indexOf(scribble) + 1}`;
    if (this.soleName === undefined) this.open(name).poems = [scribble];
    const program = this.build(name, { kind: "exact" });
    this.poems.push({ node: poem.origin, program, kernel, name: kernel, itemCount });
    return { program, kernel, liveValues };
  }

  /** Takes a poem of the core library as it is. */
  take(kernel: string): Kernel {
    const scribble = this.soleName ?? kernel;
    this.open(scribble).definitions.useKey(`poem ${kernel}`);
    return {
      program: this.build(scribble, { kind: "rows" }),
      kernel: this.soleName === undefined ? kernel : this.imported.makeWay(kernel),
    };
  }

  /** Names the program that is a scribble built for a layout. */
  private build(scribble: string, layout: Layout, isInLanes = false): string {
    const program = layout.kind === "rows" ? scribble : `${scribble}.${layout.kind}`;
    this.builds.set(program, { scribble, isInLanes, ...buildOptions(layout) });
    return program;
  }

  /** By name. */
  scribbles(): Map<string, Scribble> {
    return new Map(
      [...this.drafts].map(([name, { definitions, poems }]) => [
        name,
        name === this.soleName
          ? this.imported.joinedWith(`${name}.qbl`, definitions.used, poems)
          : new Scribble(`${name}.qbl`, definitions.used, poems),
      ]),
    );
  }
}
