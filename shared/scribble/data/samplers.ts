import type { KernelArgument } from "../../plan/types";
import { isObject, refuseValue } from "./values";

type Sampler = Extract<KernelArgument, { kind: "sampler" }>;

/** By our words, and by OpenCL's constants once their prefixes are dropped. */
const WORDS = new Map<string, Partial<Sampler>>([
  ["nearest", { filter: "nearest" }],
  ["linear", { filter: "linear" }],
  ["none", { addressing: "none" }],
  ["clamp", { addressing: "clamp" }],
  ["clamp-to-edge", { addressing: "clamp-to-edge" }],
  ["repeat", { addressing: "repeat" }],
  ["mirrored-repeat", { addressing: "mirrored-repeat" }],
  ["normalized", { normalized: true }],
  ["normalized-coords-true", { normalized: true }],
  ["normalized-coords-false", { normalized: false }],
]);

function wordsOf(value: unknown): unknown[] {
  if (typeof value === "string") return value.split(/[\s,|]+/).filter(Boolean);
  if (!isObject(value)) return [value];
  return Object.entries(value).map(([key, word]) =>
    key === "normalized" ? `normalized-coords-${word}` : word,
  );
}

/** From words such as `linear,repeat,normalized`, or an object. What is not said is `nearest,clamp-to-edge`. */
export function parseSampler(name: string, value: unknown = ""): Sampler {
  const sampler: Sampler = {
    kind: "sampler",
    normalized: false,
    addressing: "clamp-to-edge",
    filter: "nearest",
  };
  for (const word of wordsOf(value)) {
    const plain = String(word)
      .toLowerCase()
      .replace(/^clk_(address_|filter_)?/, "")
      .replaceAll("_", "-");
    const choices =
      "nearest or linear; none, clamp, clamp-to-edge, repeat or mirrored-repeat; and normalized";
    Object.assign(
      sampler,
      WORDS.get(plain) ?? refuseValue(name, "a sampler", value, `Join with commas: ${choices}.`),
    );
  }
  if (sampler.addressing.endsWith("repeat") && !sampler.normalized) {
    refuseValue(name, "a sampler", value, 'Repeating needs coordinates from 0 to 1: add "normalized".');
  }
  return sampler;
}
