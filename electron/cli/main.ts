import { CommanderError } from "commander";
import { DiagnosticError } from "#shared/protocol/diagnostic-error";
import { EXIT_FAILURE, EXIT_WRONG_CALL, Interruption, WrongCall } from "./exit";
import { printDiagnostics } from "./print";
import { createProgram } from "./program";

function report(error: unknown): number {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_WRONG_CALL;
  if (error instanceof Interruption) return error.exitStatus;
  if (!(error instanceof DiagnosticError)) throw error;
  printDiagnostics(error.diagnostics);
  return error instanceof WrongCall ? EXIT_WRONG_CALL : EXIT_FAILURE;
}

// A reader that has seen enough, such as `head`, is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  process.stderr.write(`error: Cannot write to standard output: ${error.message}.\n`);
  process.exitCode = EXIT_FAILURE;
});

// Not awaited: lazily loaded chunks may import this one, and would wait for it forever.
export const finished: Promise<unknown> = createProgram()
  .parseAsync()
  .catch((error) => {
    process.exitCode = report(error);
  });
