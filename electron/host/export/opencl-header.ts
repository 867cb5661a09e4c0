import { type Expression, evaluate, parametersOf } from "#shared/plan/expression";
import type { KernelArgument, Launch } from "#shared/plan/types";
import { VIEW_OUTPUT } from "#shared/protocol/preview";
import type { Kernel } from "#shared/scribble/types";
import { inertText, printExpression } from "./print-expression";
import { type RunFile, runningParameters, stepsOf } from "./run-file";

function parameterName({ controls }: RunFile, name: string): string {
  for (const [label, { parameters = [] }] of Object.entries(controls)) {
    const index = parameters.indexOf(name);
    if (index >= 0) return `"${inertText(label)}"${parameters.length > 1 ? `[${index}]` : ""}`;
  }
  return inertText(name);
}

function formula(run: RunFile, expression: Expression): string {
  return printExpression(expression, {
    number: (value) => String(Number(value.toPrecision(9))),
    parameter: (name) => parameterName(run, name),
    call: (operation, operands) => `${operation === "<" ? "less" : operation}(${operands.join(", ")})`,
  });
}

function describeBuffer(run: RunFile, name: string, isWritten: boolean): string {
  const { byteLength = 0, input } = run.buffers[name] ?? {};
  const source = input === undefined ? undefined : run.inputs[input];
  const result = run.outputs.find(({ buffer }) => buffer === name);
  const role =
    result && (result.name === VIEW_OUTPUT ? "the picture" : inertText(result.label ?? result.name));
  return [
    `${isWritten ? "writes" : "reads"} ${inertText(name)}, ${formula(run, byteLength)} bytes`,
    source && `${inertText(source.file)} as ${source.format}`,
    result && `${role} as ${result.format}`,
  ]
    .filter(Boolean)
    .join(": ");
}

function describeArgument(run: RunFile, argument: KernelArgument | undefined, isWritten: boolean): string {
  switch (argument?.kind) {
    case "buffer":
      return describeBuffer(run, argument.buffer, isWritten);
    case "value":
      return argument.components.map((component) => formula(run, component)).join(", ");
    case "values":
      return `a table of ${argument.words.length} numbers, from ${formula(run, argument.words[0]?.value ?? 0)} on`;
    case "local":
      return `${formula(run, argument.byteLength)} bytes of local memory`;
    default:
      return "as the run plan gives it";
  }
}

/** What differs between a GPU and a CPU is said for each. */
function onEachDevice(describe: (settle: (expression: Expression) => Expression) => string): string {
  const on = (gpu: number): string =>
    describe(function settle(expression): Expression {
      if (typeof expression !== "object") return expression === "gpu" ? gpu : expression;
      const [operation, ...operands] = expression;
      const settled = operands.map(settle);
      if (operation === "/" && settled[1] === 1) return settled[0] as Expression;
      const result: Expression = [operation, ...settled];
      return parametersOf(result).length === 0 ? evaluate(result, {}) : result;
    });
  return on(0) === on(1) ? on(0) : `GPU: ${on(1)}\n${" ".repeat(13)}CPU: ${on(0)}`;
}

function describeKernel(run: RunFile, { name, parameters }: Kernel, launches: Launch[]): string[] {
  const [launch] = launches;
  if (!launch) return [];
  const { defines = {}, flags = [] } = run.programs[launch.program] ?? {};
  const options = onEachDevice((settle) =>
    [
      ...Object.entries(defines).map(([macro, value]) => `-D ${macro}=${formula(run, settle(value))}`),
      ...flags,
    ].join(" "),
  );
  const size = onEachDevice((settle) => {
    const list = (sizes: Expression[]): string => sizes.map((each) => formula(run, settle(each))).join(", ");
    const groups = launch.local
      ? `, in groups of ${launch.exactLocal ? "exactly " : ""}[${list(launch.local)}]`
      : "";
    return `[${list(launch.global)}]${groups}${launch.padded ? ", rounded up" : ""}`;
  });
  const declarations = parameters.map(
    ({ typeText, name: own }) => `${typeText}${typeText.endsWith("*") ? "" : " "}${own}`,
  );
  return [
    "",
    `${name}${launches.length > 1 ? `: the first of its ${launches.length} launches` : ""}`,
    `  options    ${options}`,
    `  work items ${size}`,
    ...parameters.flatMap(({ type }, index) => [
      `  ${`argument ${index}`.padEnd(10)} ${declarations[index]}`,
      `${" ".repeat(17)}${describeArgument(run, launch.arguments[index], type.kind === "pointer" && !type.isConst)}`,
    ]),
  ];
}

/** The comment that opens an exported `.cl`: how to build it, and what to pass to each kernel. */
export function openclHeader(name: string, run: RunFile, kernels: readonly Kernel[]): string {
  const launches = stepsOf(run).filter((step) => step.kind === "launch");
  const values = Object.entries(run.parameters).map(
    ([parameter, value]) => `  ${parameterName(run, parameter)} = ${formula(run, value)}`,
  );
  const running = runningParameters(run).map(
    (parameter) => `  ${inertText(parameter)}, set while the plan runs`,
  );
  const lines = [
    `${inertText(name)}: OpenCL C 1.2, written by Quibble Canvas.`,
    "",
    "The kernels are listed in the order in which they first run. Build the program with a kernel's options",
    "before launching it: QB_LANES is the number of items that one work item handles, so it goes with the",
    "work size. Colours are linear light; srgb8 is the bytes red, green, blue, alpha, row by row from the top.",
    "The run plan (.run.json) that is exported with this file lists every launch and repeat.",
    "",
    "Parameters, with controls in quotes:",
    ...values,
    ...running,
    ...[...new Set(launches.map(({ kernel }) => kernel))].flatMap((kernel) =>
      describeKernel(
        run,
        kernels.find((each) => each.name === kernel) as Kernel,
        launches.filter((launch) => launch.kernel === kernel),
      ),
    ),
  ];
  return `${lines.join("\n").replace(/^/gm, "// ").replace(/ +$/gm, "")}\n\n`;
}
