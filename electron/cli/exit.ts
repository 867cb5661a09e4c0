import { constants } from "node:os";
import { DiagnosticError } from "#shared/protocol/diagnostic-error";

/** Bad input, or a run that failed. */
export const EXIT_FAILURE = 1;
export const EXIT_WRONG_CALL = 2;

/** The command line is at fault, whatever its files hold. */
export class WrongCall extends DiagnosticError {
  constructor(message: string, hint?: string) {
    super([{ severity: "error", code: "wrong-call", message, hint }]);
  }
}

export class Interruption extends Error {
  /** As a shell reports a command that the signal ended. */
  readonly exitStatus: number;

  constructor(signal: NodeJS.Signals) {
    super(signal);
    this.exitStatus = 128 + constants.signals[signal];
  }
}
