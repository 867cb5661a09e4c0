import type { Library } from "../../library/types";
import type { KernelArgument } from "../../plan/types";
import type { Extents } from "../flat/extents";
import type { Extent, FlatNode } from "../flat/flat-graph";
import { measure } from "../flat/host-values";
import { BlockWriter } from "./block-writer";
import { Body, type BodyLine } from "./body";
import type { Buffers } from "./buffers";
import { codeOf } from "./call-writer";
import type { Definitions } from "./definitions";
import { formulaVerse } from "./formula-verse";
import { Names } from "./names";
import { Schedule } from "./schedule";
import { SIGNATURE_NAMES, Signature } from "./signature";
import { type Layout, layoutOf } from "./work-groups";

export interface PoemContext {
  library: Library;
  extents: Extents;
  buffers: Buffers;
  /** Takes the library text that the poem needs. */
  definitions: Definitions;
  bake: boolean;
  /** Numbers its variables, in place of naming them after their nodes. */
  anonymous: boolean;
}

export interface WrittenPoem {
  lines: BodyLine[];
  domain: Extent;
  layout: Layout;
  arguments: KernelArgument[];
  reads: string[];
  writes: string[];
}

/** Every name that the nodes' definitions use. No wire is spelled like one, so no argument aliases. */
function namesInUse(nodes: readonly FlatNode[]): string[] {
  const codes = new Set(nodes.map(codeOf));
  return [...codes].flatMap(({ item, bindings }) => [...item.mentions, ...bindings.map(({ name }) => name)]);
}

/** Writes a poem with the nodes in it, at any depth, as a scribble's `__poem`. */
export function writePoem(
  kernel: string,
  poem: FlatNode,
  nodes: readonly FlatNode[],
  context: PoemContext,
): WrittenPoem {
  const { library, extents, buffers, definitions, bake, anonymous } = context;
  for (const node of nodes) {
    if (node.definition.type === "@formula")
      node.definition = formulaVerse(node, String(extents.values.baked(node, "formula")));
  }
  const names = new Names([kernel, ...SIGNATURE_NAMES, ...namesInUse(nodes)], anonymous ? "v" : undefined);
  const signature = new Signature(names, bake);
  const body = new Body(names, 1);
  const domain = extents.domainOf(poem);
  const sizes = ["width", "height", "depth"].map((dimension) =>
    signature.size(measure(domain, dimension), `domain ${domain.length === 1 ? "count" : dimension}`),
  );
  const schedule = new Schedule(library, poem, nodes);
  const layout = layoutOf(nodes, schedule, extents.values);
  const shell = layout.kind === "blocks" ? "over_blocks" : "over_domain";
  for (const stanza of [shell, "each_lane"]) definitions.useKey(`stanza ${stanza}`, poem.origin);
  const writer = new BlockWriter({ body, signature, definitions, buffers, extents }, schedule, nodes);
  body.block(`@SCALL ${shell}(${sizes.join(", ")})`, () => writer.writeBlock(poem));

  const { parameters, ...launch } = signature.finish();
  const opening = `__poem ${kernel}(`;
  const header = `${opening}${parameters.join(`,\n${" ".repeat(opening.length)}`)}){`
    .split("\n")
    .map((text) => ({ text }));
  const lines: BodyLine[] = [...header, ...signature.prologue, ...body.finish(), { text: "}" }];
  return {
    lines: lines.map(({ text, node }) => ({ text, node: node ?? poem.origin })),
    domain,
    layout,
    ...launch,
  };
}
