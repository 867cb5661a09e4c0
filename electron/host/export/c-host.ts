import { readFileSync } from "node:fs";
import { join } from "node:path";
import { reachable } from "#shared/graph/checks/traversal";
import { itemsOf } from "#shared/scribble/rewrite/written";
import { assetsDirectory } from "../paths";
import { indented, PlanWriter, quoted } from "./c-plan";
import { inertText } from "./print-expression";
import type { RunFile } from "./run-file";

/** The items of the runtime that `code` needs, and its directives. */
function runtimeFor(code: string): string {
  const text = readFileSync(join(assetsDirectory, "host", "runtime.c"), "utf8");
  const items = itemsOf(text);
  const needed = reachable(new Set(code.match(/\w+/g)), (word) =>
    items.flatMap(({ names, mentions }) => (names.includes(word) ? mentions : [])),
  );
  return items
    .map(({ location }, index) => text.slice(items[index - 1]?.location.end ?? 0, location.end))
    .filter(
      (_, index) =>
        items[index]?.kind !== "declaration" || items[index].names.some((word) => needed.has(word)),
    )
    .join("");
}

/** One C file that runs the plan, with the kernels inside it. */
export function cHost(name: string, run: RunFile): string {
  const plan = new PlanWriter(run, name).write();
  const main = readFileSync(join(assetsDirectory, "host", "main.c"), "utf8");
  const file = inertText(name);
  return [
    `// ${file}: runs a graph from Quibble Canvas on an OpenCL device.`,
    `//   cc ${file}.c -o ${file} -lOpenCL       (on macOS: -framework OpenCL)`,
    `//   ./${file} --help`,
    "",
    runtimeFor(plan + main),
    "",
    "// ---- The graph",
    "",
    plan,
    "",
    main,
    "// ---- The kernels",
    "",
    "const char *kernel_lines[] = {",
    ...indented(run.source.split(/(?<=\n)/).map((line) => `${quoted(line)},`)),
    "    NULL",
    "};",
    "",
  ].join("\n");
}
