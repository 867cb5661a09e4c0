import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { CL } from "./constants";
import { ERROR_NAMES } from "./errors";
import { PARAMETERS, STRUCTS } from "./library";

const PRELUDE = `
  #define CL_TARGET_OPENCL_VERSION 300
  #define CL_USE_DEPRECATED_OPENCL_1_2_APIS
  #define _Out_
  #include <CL/cl_ext.h>
  #include <stddef.h>
  #include <stdint.h>`;

/** What gcc says against this text, after the Khronos headers. */
function faultsOf(lines: string[]): string {
  const input = [PRELUDE, ...lines].join("\n");
  const { status, stderr } = spawnSync("gcc", "-fsyntax-only -Werror -xc -".split(" "), {
    input,
    encoding: "utf8",
  });
  return status === 0 ? "" : stderr || "gcc did not run";
}

const holds = (claim: string) => `_Static_assert(${claim}, "");`;

test("constants and error codes have the headers' values", () => {
  const values = [...Object.entries(CL).map(([name, value]) => [value, `CL_${name}`]), ...ERROR_NAMES];
  expect(faultsOf(values.map(([value, name]) => holds(`${name} == ${value}`)))).toBe("");
  expect(faultsOf([holds("CL_RGBA == 1")])).toContain("static assertion failed");
});

test("structs have the headers' size, and their members its offsets", () => {
  const members = {
    cl_image_format: "image_channel_order image_channel_data_type",
    cl_image_desc:
      "image_type image_width image_height image_depth image_array_size image_row_pitch image_slice_pitch num_mip_levels num_samples buffer",
  };
  const claims = Object.entries(STRUCTS).flatMap(([name, ours]) => [
    `struct ours_${name} { ${Object.entries(ours)
      .map(([member, type]) => `${type} ${member};`)
      .join(" ")} };`,
    holds(`sizeof(struct ours_${name}) == sizeof(${name})`),
    ...Object.keys(ours).map((member, index) =>
      holds(
        `offsetof(struct ours_${name}, ${member}) == offsetof(${name}, ${members[name].split(" ")[index]})`,
      ),
    ),
  ]);
  expect(faultsOf(claims)).toBe("");
});

test("each call has the headers' parameters", () => {
  const header = spawnSync("gcc", "-E -P -xc -".split(" "), { input: PRELUDE, encoding: "utf8" }).stdout;
  // Any pointer passes for another. The rest must be the very type, and so must a number that is written back.
  const same = (theirs: string, ours: string) => {
    const [their, our] = [theirs, ours].map((text) => text.replace(/\w+\s*$/, "").replaceAll("const", ""));
    if (our.includes("void"))
      return `__builtin_classify_type((${their})0) == __builtin_classify_type((void *)0)`;
    return `__builtin_types_compatible_p(${their}, ${our})`;
  };
  const claims = Object.entries(PARAMETERS).flatMap(([name, parameters]) => {
    const [, result, list] = new RegExp(`(\\w+)\\s+${name}\\(([^;]*)\\)\\s*;`).exec(header)!;
    const theirs = list.replace(/void\s*\([^)]*\)\s*\([^)]*\)/, "void *callback").split(",");
    const ours = parameters.split(",");
    expect(ours.length, name).toBe(theirs.length);
    const claims = ours.map((each, index) => same(theirs[index], each));
    claims.push(same(`${result} result`, name.startsWith("clCreate") ? "void *result" : "int32_t result"));
    return claims.map((claim) => `${holds(claim.replace(/\s+/g, " "))} // ${name}`);
  });
  expect(faultsOf(claims)).toBe("");
});
