import { describe, expect, test } from "vitest";
import { roleOf } from "#shared/graph/checks/structure";
import { shapeOf } from "#shared/graph/shape";
import type { NodeDefinition, Socket } from "#shared/library/types";
import { DiagnosticError } from "#shared/protocol/diagnostic-error";
import { suiteEngine } from "../testing/suite-engine";
import { faultsIn, library, type NodeSketch, render, sketch, sketchNodes } from "./testing/graphs";

// Graphs of library nodes run without the user's consent, so no value or size may take one outside its buffers.

// Unoptimised, every access is made as it is written. Optimised, Oclgrind reports guarded loads in vectorised lane loops.
const checker = suiteEngine({ oclgrind: true, environment: { OCLGRIND_BUILD_OPTIONS: "-cl-opt-disable" } });

const HOSTILE = `
float hostile_number(int item, int salt){
    const float all[] = {NAN, INFINITY, -INFINITY, 3e38f, -3e38f, 2147483648.0f, -2147483904.0f, 1e9f, -1, 0, 1e-45f, 0.5f, 1, 2, -0.3f, 7};
    return all[((item + 1) * 2654435761u + salt * 40503u) * 2246822519u >> 28];
}
/** Hostile */
__verse hostile(float *number, int *integer, int *count, qb_toggle *toggle, qb_point *point, qb_vector *vector, qb_color *color | int salt = 0;){
    const int all[] = {INT_MIN, INT_MAX, -1, 0, 1, 5, 65536, 1 << 30};
    *number = hostile_number(_item, salt);
    *integer = all[(_item + salt * (1 + _item / 8)) & 7];
    *count = min(*integer, 3);
    *toggle = (_item + salt) & 1;
    *point = (qb_point){*number, hostile_number(_item, salt + 100)};
    *vector = (qb_vector){point->x, point->y, hostile_number(_item, salt + 200)};
    *color = (qb_color){vector->x, vector->y, vector->z, hostile_number(_item, salt + 300)};
}`;

const list = (count: number) => ({ domain: 2, count });
const grid = (width: number, height: number) => ({ domain: 3, width, height });
const volume = { domain: 4, width: 2, height: 3, depth: 2 };

/** `buffers` are the sizes of a node's first, second… whole input, and the quotient of `host` is every value known before the run. */
const TRIALS = [
  { items: grid(6, 4), buffers: [grid(3, 2), list(1), list(7), volume], host: [2, 1], gpu: 1 },
  { items: list(24), buffers: [list(9), grid(1, 5), list(0), list(2)], host: [3, 1], gpu: 0 },
  { items: grid(3, 2), buffers: [list(0), list(3)], host: [0, 1], gpu: 1 },
  { items: volume, buffers: [volume, list(0)], host: [-1, 0], gpu: 0 },
  { items: list(0), buffers: [grid(1, 1), grid(4, 1)], host: [1e30, 1], gpu: 1 },
  { items: grid(2, 2), buffers: [grid(2, 3), list(20)], host: [0, 0], gpu: 1 },
];
type Trial = (typeof TRIALS)[number];

/** A loop that is asked for two billion steps takes them, which is slow but safe. */
const isLoopCount = ({ key }: Socket) =>
  /^(times|steps|iterations|limit|warm_up|samples|octaves|reach|counts)$/.test(key);

/** These refuse values that differ by item, as all items of a work group must reach their barriers together. */
const UNIFORM = ["histogram.low", "histogram.high", "combine_all.neutral", "fill_tile.margin"];

const TABLES: Record<string, number[]> = {
  ramp: [3e38, 3e38, -3e38, 0, 9, -3e38, 0, 0, 0, -1, -3e38, 1, 1, 1, 1],
  curve: [3e38, -3e38, -3e38, 3e38, -3e38, 0],
};

interface Case {
  type: string;
  menus: Record<string, number>;
}

function graphOf(cases: Case[], { items, buffers, host }: Trial) {
  const nodes: Record<string, NodeSketch> = {
    poem: ["@poem", "", items],
    host: ["@calculate", "", { formula: "a / b", a: host[0], b: host[1] }],
  };
  for (const [index, domain] of buffers.entries()) {
    nodes[`sized-${index}`] = ["@poem", "", domain];
    nodes[`whole-${index}`] = ["hostile", `sized-${index}`, { salt: index }];
  }
  for (const [at, { type, menus }] of cases.entries()) {
    const { inputs, outputs } = shapeOf({ library, nodes: sketchNodes({ node: [type] }) }, "node");
    const fed = inputs.map((input, index): [string, unknown] => {
      const output = input.type === "integer" && isLoopCount(input) ? "count" : input.type;
      if (input.options) return [input.key, menus[input.key] ?? 0];
      if (TABLES[input.type]) return [input.key, TABLES[input.type]];
      if (input.host || UNIFORM.includes(`${type}.${input.key}`)) return [input.key, "<host.result"];
      if (input.whole)
        return [
          input.key,
          `<whole-${inputs.filter(({ whole }) => whole).indexOf(input) % buffers.length}.${output}`,
        ];
      nodes[`item-${index}`] = ["hostile", "poem", { salt: index }];
      return [input.key, `<item-${index}.${output}`];
    });
    nodes[`node-${at}`] = [type, roleOf(library, type) === "verse" ? "poem" : "", Object.fromEntries(fed)];
    for (const [index, { key }] of outputs.filter(({ inner }) => !inner).entries())
      nodes[`out-${at}-${index}`] = [
        "@output",
        "",
        { value: `<node-${at}.${key}` },
        { label: `${at} ${key}` },
      ];
  }
  return sketch(nodes, { width: 5, height: 3, scribbles: { "hostile.qbl": HOSTILE } });
}

/** Whether it ran. A refusal is safe, but a crash or a failed build is not one. */
async function attempt(cases: Case[], trial: Trial) {
  const engine = checker();
  const laidOut: typeof engine = {
    ...engine,
    run: (job, options) => engine.run({ ...job, parameters: { ...job.parameters, gpu: trial.gpu } }, options),
  };
  const refusal = await render(laidOut, graphOf(cases, trial)).then(
    () => undefined,
    (error) => (error instanceof DiagnosticError ? error.diagnostics[0]! : Promise.reject(error)),
  );
  expect({ trial, faults: faultsIn(engine.oclgrindReport()).slice(0, 2) }).toEqual({ trial, faults: [] });
  expect(`${refusal?.code} ${refusal?.message}`).not.toMatch(/^(crash|build)-failure|did not compile/);
  return refusal?.message ?? "ran";
}

function casesOf({ type, inputs }: NodeDefinition): Case[] {
  const menus = inputs.filter(({ options }) => options);
  const count = Math.max(1, ...menus.map(({ options }) => options!.length));
  return Array.from({ length: count }, (_, choice) => ({
    type,
    menus: Object.fromEntries(menus.map(({ key, options }) => [key, choice % options!.length])),
  }));
}

const NODES = [...library.definitions.values()].filter(
  ({ type, category }) => category && !type.startsWith("@"),
);
const hasBuffers = ({ kind, code }: NodeDefinition) =>
  kind !== "verse" ||
  code!.bindings.some(({ buffer, role, options }) => buffer || role === "local" || "host" in options);

describe("under Oclgrind, hostile values and sizes cause no fault in", () => {
  test.each(NODES.filter(hasBuffers).map((node) => [node.type, casesOf(node)] as const))(
    "%s",
    async (_, cases) => {
      const outcomes: string[] = [];
      for (let index = 0; index < Math.max(TRIALS.length, cases.length); index++)
        outcomes.push(
          await attempt([cases[index % cases.length]!], TRIALS[index < TRIALS.length ? index : index % 2]!),
        );
      expect(outcomes, outcomes[0]).toContain("ran");
    },
  );

  const plain = NODES.filter((node) => !hasBuffers(node)).flatMap(casesOf);
  const batches = Array.from({ length: Math.ceil(plain.length / 30) }, (_, at) =>
    plain.slice(30 * at, 30 * at + 30),
  );
  test.each(batches.map((cases) => [cases[0]!.type, cases.at(-1)!.type, cases] as const))(
    "the verses from %s to %s",
    async (_first, _last, cases) => expect(await attempt(cases, TRIALS[0]!)).toBe("ran"),
  );
});
