import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compileText, messagesOf, programOf } from "./testing/compile-text";

const fixtures = join(import.meta.dirname, "fixtures");
const read = (...path: string[]) => readFileSync(join(fixtures, ...path), "utf8");
const scalar = (name: string) => ({ kind: "scalar", name });

test.each(readdirSync(join(fixtures, "conformance")).filter((name) => name.startsWith("error-")))(
  "%s",
  (name) => {
    const { line, mentions } = JSON.parse(read("conformance", name, "case.json")).error;
    expect(compileText(read("conformance", name, "case.qbl"))).toEqual({
      diagnostics: [
        expect.objectContaining({
          location: expect.objectContaining({ line }),
          message: expect.stringContaining(mentions),
        }),
      ],
    });
  },
);

test("ordinary OpenCL C comes out as it went in", () => {
  expect(messagesOf(read("plain.cl"))).toBe("");
  expect(programOf(read("plain.cl")).code).toBe(read("plain.cl"));
});

test("kernels are described well enough to lay out their arguments", () => {
  const [copy, shapes] = programOf(read("plain.cl")).kernels;
  expect(copy).toMatchObject({
    name: "copy_kernel",
    parameters: [
      { name: "from", type: { kind: "image", name: "image2d_t", access: "read_only" } },
      { name: "to", type: { kind: "image", access: "write_only" } },
      { name: "sampler", type: { kind: "sampler" } },
    ],
  });
  const corners = {
    kind: "array",
    length: 4,
    element: { kind: "array", length: 2, element: scalar("float") },
  };
  const shape = {
    kind: "struct",
    packed: true,
    fields: [
      { name: "kind", type: scalar("uchar") },
      { name: "corners", type: corners },
    ],
  };
  expect(shapes?.parameters).toMatchObject([
    {
      name: "all",
      typeText: "global const shape *restrict",
      type: { kind: "pointer", space: "global", isConst: true, target: shape },
    },
    { type: { space: "constant", target: scalar("ushort") } },
    { type: { kind: "pointer", space: "local", target: scalar("float") } },
    { type: { kind: "vector", element: "float", length: 2 } },
    {
      type: {
        fields: [{ type: { kind: "unknown" } }, { type: { kind: "union" } }, { name: "wide", alignment: 64 }],
      },
    },
  ]);
});

test("a poem's pixel parameter is four of its kernel's", () => {
  const { kernels } = programOf(
    "__poem p(quibble_pixels_rgb888 sheet, float w[]){} typedef struct { uchar red; } quibble_color_rgb888;",
  );
  expect(kernels[0]?.parameters).toMatchObject([
    {
      name: "sheet",
      pixelFormat: "rgb888",
      typeText: "__global quibble_color_rgb888 *",
      type: { target: { kind: "struct" } },
    },
    { name: "sheet_color_type", type: scalar("int") },
    { name: "sheet_width" },
    { name: "sheet_height" },
    { name: "w", typeText: "float *" },
  ]);
});

test("an image is passed under its own name, as OpenCL has no image variables", () => {
  const { code } = programOf(
    "__verse v(read_only image2d_t picture){ get_image_width(picture); } __poem p(read_only image2d_t photo){ @VCALL v(photo); }",
  );
  expect(code).toContain("get_image_width(photo);");
  expect(code).not.toContain("picture");
});

test.each([
  "__builtin_offsetof(vendor_t, member)",
  "(vendor_t)-1 + (__global const other *)0 + sizeof(third)",
  "CLK_sRGB + memory_order_relaxed + FLT_MAX + MAXFLOAT + QB_GPU + sub_group_magic(true)",
])("names that only the driver can know pass in silence: %s", (expression) => {
  expect(messagesOf(`__poem p(int n){ vendor_type *v, w; n = ${expression}; }`)).toBe("");
});

test.each(["N", "img_width", "delta_t", "SKIPPED_MACRO"])("%s is not taken for a built-in", (name) => {
  const text = `#if 0\n#define SKIPPED_MACRO 1\n#endif\n__poem p(int n){ n = ${name} + 1; }`;
  expect(compileText(text).diagnostics).toMatchObject([{ severity: "error", code: "undeclared-name" }]);
});
