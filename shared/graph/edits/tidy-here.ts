import type { EditResult, Target } from "./edit";
import { tidyLayout } from "./tidy";

/** `tidyLayout` in this thread. */
export async function tidyHere(target: Target, ids?: readonly string[]): Promise<EditResult> {
  const { default: Elk } = await import("elkjs/lib/elk.bundled.js");
  return tidyLayout(target, ids, new Elk());
}
