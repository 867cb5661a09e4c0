import type { SocketType } from "#shared/graph/schema";
import { slug } from "#shared/graph/to-scribble/names";
import { byteLengthOf } from "#shared/library/c-types";
import type { Expression, Operation } from "#shared/plan/expression";
import type { KernelArgument, Launch, Step } from "#shared/plan/types";
import { fail } from "#shared/protocol/diagnostic-error";
import { VIEW_OUTPUT } from "#shared/protocol/preview";
import { printExpression } from "./print-expression";
import { isSimulation, type RunFile, runningParameters, stepsOf } from "./run-file";

/** Those of assets/host/runtime.c. The C library's would need another library to link. */
const FUNCTIONS: Partial<Record<Operation, string>> = {
  "<": "less",
  if: "choose",
  min: "lesser",
  max: "greater",
  floor: "round_down",
  ceil: "round_up",
  pow: "power",
  sqrt: "square_root",
  log2: "logarithm",
};

/** Any text as a C string, in UTF-8. A question mark could begin a trigraph. */
export function quoted(text: string): string {
  const octal = (character: string): string =>
    [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  const escaped = text.replace(/["\\]|\?(?=\?)|(?<=\?)\?/g, "\\$&").replaceAll("\n", "\\n");
  return `"${escaped.replace(/[^ -~]/gu, octal)}"`;
}

const cNumber = (value: number): string =>
  Number.isFinite(value) ? String(value) : `(${Math.sign(value) || 0}.0 / 0.0)`;

export const indented = (lines: string[]): string[] => lines.map((line) => line && `    ${line}`);

/** C names for the plan's own, each made from the label that goes with it. */
function identifiers(prefix: string, labels: [name: string, label: string][]): Map<string, string> {
  const names = new Map<string, string>();
  const taken = new Set<string>();
  for (const [name, label] of labels) {
    if (names.has(name)) continue;
    let word = slug(label);
    for (let count = 2; taken.has(word); count++) word = `${slug(label)}_${count}`;
    taken.add(word);
    names.set(name, prefix + word);
  }
  return names;
}

/** Writes the part of the program that is particular to one plan. */
export class PlanWriter {
  private readonly parameters: Map<string, string>;
  private readonly buffers: Map<string, string>;
  private readonly programs: Map<string, string>;

  constructor(
    private readonly run: RunFile,
    private readonly name: string,
  ) {
    const asThemselves = (names: string[]): [string, string][] => names.map((each) => [each, each]);
    const controls = Object.entries(run.controls).flatMap(([label, { parameters = [] }]) =>
      parameters.map((each): [string, string] => [
        each,
        parameters.length > 1 ? `${label} ${each.split(".").at(-1)}` : label,
      ]),
    );
    this.parameters = identifiers("p_", [
      ...asThemselves(
        ["gpu", "frame", "width", "height"].filter((each) => each === "gpu" || each in run.parameters),
      ),
      ...controls,
      ...asThemselves([...Object.keys(run.parameters), ...runningParameters(run)]),
    ]);
    this.buffers = identifiers("b_", asThemselves(Object.keys(run.buffers)));
    this.programs = identifiers(
      "program_",
      Object.keys(run.programs).map((each) => [each, each.slice(name.length + 1) || "rows"]),
    );
  }

  private readonly value = (expression: Expression): string =>
    printExpression(expression, {
      number: cNumber,
      parameter: (name) => this.parameters.get(name) as string,
      call: (operation, operands) =>
        operation === "min" || operation === "max"
          ? operands.reduce((left, right) => `${FUNCTIONS[operation]}(${left}, ${right})`)
          : `${FUNCTIONS[operation]}(${operands.join(", ")})`,
    });

  private list(expressions: readonly Expression[]): string {
    return `(double[]){${expressions.map(this.value).join(", ") || 0}}`;
  }

  private buffer(name: string): string {
    return `&${this.buffers.get(name)}`;
  }

  private resize(name: string): string {
    const { byteLength = 0, image } = this.run.buffers[name] ?? {};
    if (image) fail("no-c-host", "A C program cannot be written for a graph that passes OpenCL images.");
    return `resize(${this.buffer(name)}, ${this.value(byteLength)});`;
  }

  private argument(given: KernelArgument): string {
    const types = (words: readonly { type: string }[]): string =>
      `"${words.map(({ type }) => type[0]).join("")}"`;
    switch (given.kind) {
      case "buffer":
        return `pass_buffer(${this.buffer(given.buffer)});`;
      case "value": {
        const padding = Math.max(0, (given.byteLength ?? 0) / 4 - given.components.length);
        const components = [...given.components, ...Array<number>(padding).fill(0)];
        if (components.length === 1) return `pass_${given.type}(${this.value(components[0] as Expression)});`;
        return `pass_struct(${types(components.map(() => given))}, ${this.list(components)});`;
      }
      case "values":
        return `pass_table(${types(given.words)}, ${this.list(given.words.map(({ value }) => value))});`;
      case "bytes":
        return `pass(${given.bytes.length}, (unsigned char[]){${given.bytes.join(", ")}});`;
      case "local":
        return `pass(count_of(greater(4, ${this.value(given.byteLength)})), NULL);`;
      case "sampler":
        return fail("no-c-host", "A C program cannot be written for a graph that passes samplers.");
    }
  }

  private launch(launch: Launch, writes: string[]): string[] {
    const { program, kernel, global, local, padded, exactLocal } = launch;
    const written = launch.arguments.flatMap((given) =>
      given.kind === "buffer" && writes.includes(given.buffer) ? given.buffer : [],
    );
    const flags = [padded && "PADDED", exactLocal && "EXACT_GROUPS"].filter(Boolean).join(" | ") || 0;
    return [
      ...[...new Set(written)].map((name) => this.resize(name)),
      `begin_kernel(${this.programs.get(program)}, ${quoted(kernel)});`,
      ...launch.arguments.map((given) => this.argument(given)),
      `launch(${global.length}, ${this.list(global)},`,
      `       ${local ? this.list(global.map((_, axis) => local[axis] ?? 1)) : "NULL"}, ${flags});`,
    ];
  }

  private step(step: Step, writes: string[]): string[] {
    switch (step.kind) {
      case "launch":
        return this.launch(step, writes);
      case "measure":
        return [`${this.value(step.parameter)} = measure(${this.buffer(step.buffer)}, ${step.word ?? 0});`];
      case "recall":
        return [
          this.resize(step.buffer),
          `recall(${this.buffer(step.buffer)}, ${this.buffer(step.buffer)}_kept, ${this.buffer(step.initial)});`,
        ];
      case "remember":
        return [`copy(${this.buffer(step.buffer)}_kept, ${this.buffer(step.next)});`];
      case "repeat": {
        const swaps = step.swaps.map(([a, b]) => `swap(${this.buffer(a)}, ${this.buffer(b)});`);
        return [
          `for (size_t pass = 0, passes = count_of(${this.value(step.count)}); pass < passes; pass++){`,
          ...indented([`${this.value(step.index)} = pass;`, ...this.steps(step.steps, writes), ...swaps]),
          "}",
        ];
      }
    }
  }

  private steps(steps: readonly Step[], writes: string[]): string[] {
    return steps.flatMap((step) => ["", ...this.step(step, writes)]).slice(1);
  }

  private declarations(): string[] {
    const { run, parameters } = this;
    const sizes = Object.values(run.inputs).flatMap(({ shape }) => shape);
    const settable = Object.keys(run.parameters).filter((name) => name !== "frame" && !sizes.includes(name));
    const shares = stepsOf(run).flatMap((step) => (step.kind === "launch" && step.progress) || []);
    const kept = stepsOf(run).flatMap((step) =>
      step.kind === "recall" ? `${this.buffers.get(step.buffer)}_kept` : [],
    );
    const initial = (name: string): number => run.parameters[name] ?? Number(shares.includes(name));
    return [
      `#define OUTPUT ${quoted(`${this.name}.png`)}`,
      `#define IS_SIMULATION ${Number(isSimulation(run))}`,
      "",
      ...[...parameters].map(([name, word]) => `double ${word} = ${cNumber(initial(name))};`),
      "",
      "static const Setting settings[] = {",
      ...indented(settable.map((name) => `{"${this.value(name).slice(2)}", &${this.value(name)}},`)),
      "    {NULL, NULL}",
      "};",
      "",
      ...[...this.programs.values()].map((word) => `static cl_program ${word};`),
      ...[...this.buffers.values(), ...kept].map((word) => `static Buffer ${word};`),
    ];
  }

  private prepare(): string[] {
    const builds = Object.entries(this.run.programs).map(([name, { defines, flags }]) => {
      const options = [...Object.keys(defines).map((macro) => `-D ${macro}=%.0f`), ...flags].join(" ");
      const values = Object.values(defines).map((value) => `, (double)${this.value(value)}`);
      return `${this.programs.get(name)} = build(${quoted(options)}${values.join("")});`;
    });
    const loads = Object.entries(this.run.buffers).flatMap(([name, { input }]) =>
      input === undefined
        ? []
        : [
            this.resize(name),
            `load(${this.buffer(name)}, ${quoted(`${this.name}.${rawEnding(this.run, input)}`)});`,
          ],
    );
    return [...builds, ...loads];
  }

  private animate(): string[] {
    return Object.entries(this.run.keyframes).flatMap(([name, samples]) => [
      `static const double ${this.value(name)}_frames[] = {`,
      ...indented(`${samples.map(cNumber).join(", ")} `.match(/\S.{0,100} /g) ?? []).map((line) =>
        line.trimEnd(),
      ),
      "};",
      `${this.value(name)} = ${this.value(name)}_frames[(size_t)lesser(p_frame, ${samples.length - 1})];`,
    ]);
  }

  private results(): string[] {
    return this.run.outputs.flatMap(({ name, label, buffer, format, shape }) => {
      const sizes = shape.map(this.value);
      if (name === VIEW_OUTPUT) return `write_png(path, ${this.buffer(buffer)}, ${sizes.join(", ")});`;
      const type = format === "integer" || format === "toggle" ? "i" : "f";
      const count = [
        ...sizes.map((size) => `count_of(${size})`),
        byteLengthOf(format as SocketType) / 4,
      ].join(" * ");
      return label === undefined
        ? []
        : `print_values(${quoted(label)}, ${this.buffer(buffer)}, '${type}', ${count});`;
    });
  }

  write(): string {
    const define = (head: string, body: string[]): string[] => [
      "",
      `static void ${head}{`,
      ...indented(body),
      "}",
    ];
    const tasks = this.run.tasks.flatMap(({ steps, writes }) => {
      const afterwards = steps.some(({ kind }) => kind === "repeat")
        ? ["", "// In case there was no pass."]
        : [];
      const unsized =
        afterwards.length > 0
          ? writes.map((name) => `if (!${this.buffers.get(name)}.memory) ${this.resize(name)}`)
          : [];
      return ["", ...this.steps(steps, writes), ...afterwards, ...unsized];
    });
    const resets = runningParameters(this.run).filter((name) =>
      stepsOf(this.run).every((step) => step.kind !== "launch" || step.progress !== name),
    );
    return [
      ...this.declarations(),
      ...define("prepare(void)", this.prepare()),
      ...define("follow_keyframes(void)", this.animate()),
      ...define("run_frame(void)", [
        ...resets.map((name) => `${this.value(name)} = 0;`),
        ...tasks.slice(resets.length > 0 ? 0 : 1),
      ]),
      ...define("write_results(const char *path)", ["(void)path;", ...this.results()]),
    ].join("\n");
  }
}

/** What follows the export's name in the name of the file that holds an input's decoded bytes. */
export const rawEnding = ({ inputs }: Pick<RunFile, "inputs">, input: string): string =>
  `input-${Object.keys(inputs).indexOf(input) + 1}.bin`;
