import { toast } from "sonner";
import type { Outcome } from "#shared/protocol/bridge";
import { openDialog } from "../state/layout";

/** Tells the user of a failure, under `title`. Gives the result if there is one. */
export async function attempt<Result>(
  title: string,
  call: Promise<Outcome<Result>>,
): Promise<Result | undefined> {
  const outcome = await call;
  if (outcome.status === "done") return outcome;
  if (outcome.status === "failed") {
    const { message, diagnostics = [] } = outcome;
    const details = { label: "Details", onClick: () => openDialog({ kind: "problems", title, diagnostics }) };
    const hasDetails =
      diagnostics.length > 1 || diagnostics.some(({ quote, log, hint }) => quote || log || hint);
    toast.error(title, { description: message, duration: 12_000, action: hasDetails ? details : undefined });
  }
  return undefined;
}
