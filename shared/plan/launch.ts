import type { Extent } from "../graph/flat/flat-graph";
import { type Expression, operate, product } from "./expression";
import type { Launch, PlanProgram } from "./types";

/** Enough to fill a CPU's vector units and hide their latency, and few enough to stay in its first cache. */
const CPU_LANES = 128;

const onGpu = (gpu: Expression, cpu: Expression): Expression => ["if", "gpu", gpu, cpu];

const LANES = onGpu(1, CPU_LANES);

/** How every generated program is built. Orbits that shrink into denormals would slow a CPU a hundredfold. */
export const BUILD_OPTIONS: Omit<PlanProgram, "source"> = {
  defines: { QB_LANES: LANES, QB_GPU: "gpu" },
  flags: ["-cl-denorms-are-zero"],
};

/** The work items that the stanza `over_domain` needs: one for each run of lanes in each row. */
export function launchShape([width = 1, ...rest]: Extent): Pick<Launch, "global" | "local" | "padded"> {
  const columns = operate("ceil", operate("/", width, LANES));
  return rest.length === 0
    ? { global: [columns], local: [onGpu(256, 1)], padded: true }
    : { global: [columns, product(rest)], local: [onGpu(32, 1), onGpu(8, 1)], padded: true };
}
