import { statSync } from "node:fs";
import { WrongCall } from "./exit";

export const isGraphFile = (path: string): boolean => /\.(qgraph|png)$/i.test(path);
export const isPlanFile = (path: string): boolean => /\.json$/i.test(path);

function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return undefined;
  }
}

export function refuseOverwriting(output: string, inputs: readonly string[]): void {
  const identity = identityOf(output);
  if (identity && inputs.some((input) => identityOf(input) === identity)) {
    throw new WrongCall(
      `Writing ${output} would replace a file that it is made from.`,
      "Choose another name for -o.",
    );
  }
}
