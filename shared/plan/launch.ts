import type { Extent } from "../graph/flat/flat-graph";
import type { Layout } from "../graph/to-scribble/work-groups";
import { type Expression, operate, product } from "./expression";
import type { Launch, PlanProgram } from "./types";

/** Kernels count items, and the words of a buffer, in an `int`. */
export const MAX_ITEMS = 2_000_000_000;

/** Enough to fill a CPU's vector units and hide their latency, and few enough to stay in its first cache. */
const CPU_LANES = 128;

/** As `QB_BLOCK` and `QB_ROWS` in core/shell.qbl. */
const BLOCK_ITEMS = 4096;
const BLOCK_ROWS = 16;

const onGpu = (gpu: Expression, cpu: Expression): Expression => ["if", "gpu", gpu, cpu];

const LANES: Record<Layout["kind"], Expression> = {
  rows: onGpu(1, CPU_LANES),
  blocks: onGpu(BLOCK_ROWS, BLOCK_ITEMS),
  groups: 1,
  exact: 1,
};

export type BuildOptions = Omit<PlanProgram, "source">;

/** Orbits that shrink into denormals would slow a CPU a hundredfold. */
export function buildOptions(layout: Layout): BuildOptions {
  const flags = layout.kind === "rows" ? ["-cl-denorms-are-zero"] : [];
  return { defines: { QB_LANES: LANES[layout.kind], QB_GPU: "gpu" }, flags };
}

/** The work items that a poem's shell, `over_domain` or `over_blocks`, needs. */
export function launchShape(
  domain: Extent,
  layout: Layout,
): Pick<Launch, "global" | "local" | "padded" | "exactLocal"> {
  if (layout.kind === "blocks") {
    const threads = operate("/", BLOCK_ITEMS, LANES.blocks);
    // Even an empty list has a block, which gives the neutral value.
    const blocks = operate("max", 1, operate("ceil", operate("/", product(domain), BLOCK_ITEMS)));
    return { global: [operate("*", blocks, threads)], local: [threads], padded: true, exactLocal: true };
  }
  const [width = 1, ...rest] = domain;
  const columns = operate("ceil", operate("/", width, LANES[layout.kind]));
  const global = rest.length === 0 ? [columns] : [columns, product(rest)];
  if (layout.kind === "exact") return { global };
  if (layout.kind === "groups") {
    return {
      global,
      local: rest.length === 0 ? [product(layout.size)] : [layout.size[0] ?? 1, layout.size[1] ?? 1],
      padded: true,
      exactLocal: true,
    };
  }
  return { global, local: rest.length === 0 ? [onGpu(256, 1)] : [onGpu(32, 1), onGpu(8, 1)], padded: true };
}
