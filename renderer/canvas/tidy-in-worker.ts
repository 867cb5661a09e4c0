import Elk from "elkjs/lib/elk-api";
import ElkWorker from "elkjs/lib/elk-worker.min.js?worker";
import type { EditResult, Target } from "#shared/graph/edits/edit";
import { tidyLayout } from "#shared/graph/edits/tidy";

/** A large graph takes seconds to arrange, and the window must not wait for it. */
export async function tidyInWorker(target: Target, ids?: readonly string[]): Promise<EditResult> {
  const elk = new Elk({ workerFactory: () => new ElkWorker() });
  try {
    return await tidyLayout(target, ids, elk);
  } finally {
    elk.terminateWorker();
  }
}
