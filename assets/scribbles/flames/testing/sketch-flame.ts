import type { NodeSketch } from "../../../../electron/host/pipeline/testing/graphs";

export interface BranchSketch {
  weight: number;
  tint: number;
  pull?: number;
  /** The inputs of its Affine. */
  affine: Record<string, unknown>;
  /** The inputs of the Variation after it. */
  variation?: Record<string, unknown>;
}

export interface FlameSketch {
  branches: readonly BranchSketch[];
  orbits: number;
  steps: number;
  /** The inputs of Gather light. */
  gather?: Record<string, unknown>;
}

/** A flame as users wire one, with the nodes `flame`, `branches`, `gather` and `develop`. */
export function sketchFlame({ branches, orbits, steps, gather }: FlameSketch): Record<string, NodeSketch> {
  const slots = branches.map((_, index) => `s${index}`);
  const inside: Record<string, NodeSketch> = {};
  const inputs: Record<string, unknown> = {};
  for (const [index, { affine, variation, ...numbers }] of branches.entries()) {
    const slot = `s${index}`;
    const place = `branches:${slot}`;
    inside[`affine${index}`] = ["affine", place, affine];
    if (variation)
      inside[`variation${index}`] = ["variation", place, { ...variation, point: `<affine${index}.result` }];
    inputs[`${slot}.moved`] = `<${variation ? "variation" : "affine"}${index}.result`;
    for (const [key, value] of Object.entries(numbers)) inputs[`${slot}.${key}`] = value;
  }
  return {
    orbits: ["@poem", "", { domain: 2, count: orbits }],
    flame: ["flame", "orbits", { steps, point: "<branches.result", next_shade: "<branches.result_shade" }],
    branches: ["flame_branches", "flame", inputs, { slots }],
    ...inside,
    palette: ["palette", "flame", { value: "<branches.result_shade" }],
    gather: ["gather_light", "flame", { point: "<branches.result", color: "<palette.color", ...gather }],
    picture: ["@poem"],
    develop: ["develop_flame", "picture", { light: "<gather.light" }],
    viewer: ["@viewer", "", { picture: "<develop.color" }],
  };
}
