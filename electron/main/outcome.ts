import type { Outcome } from "#shared/protocol/bridge";
import { DiagnosticError } from "#shared/protocol/diagnostic-error";

/** Thrown when the user backs out of a dialog or stops an export. */
export class Cancelled extends Error {}

/** Bad input and cancelling become outcomes. Anything else is our own bug, and is thrown on. */
export async function outcomeOf<Result extends object>(work: () => Promise<Result>): Promise<Outcome<Result>>;
export async function outcomeOf(work: () => Promise<void>): Promise<Outcome>;
export async function outcomeOf(work: () => Promise<unknown>): Promise<Outcome> {
  try {
    return { ...((await work()) as object), status: "done" };
  } catch (error) {
    if (error instanceof Cancelled) return { status: "cancelled" };
    if (!(error instanceof DiagnosticError)) throw error;
    const { diagnostics } = error;
    const lines = diagnostics.map(({ message, location }) =>
      location && !message.includes(location.file)
        ? `${location.file}, line ${location.line}: ${message}`
        : message,
    );
    return { status: "failed", message: lines.join("\n"), diagnostics };
  }
}
