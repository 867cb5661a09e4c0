import type { Diagnostic } from "../scribble/types";

/** Carries bad input out of work that has no partial result. Anything else thrown is our own bug. */
export class DiagnosticError extends Error {
  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(({ message }) => message).join("\n"));
  }
}

export function fail(code: string, message: string, more?: Partial<Diagnostic>): never {
  throw new DiagnosticError([{ severity: "error", code, message, ...more }]);
}
