import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { formatDiagnostic } from "#shared/scribble/format-diagnostic";
import { writePng } from "../media/png";
import { runScribble } from "../testing/run-scribble";
import { suiteEngine } from "../testing/suite-engine";
import { temporaryFolder } from "../testing/temporary-folder";
import { cameraFor } from "./pixels";
import type { ScribbleCall } from "./plan";

const engine = suiteEngine();
const run = (text: string, call?: ScribbleCall) => runScribble(engine(), text, call);
const refusal = (text: string, call?: ScribbleCall) =>
  run(text, call).then(
    () => "it ran",
    (error) => error.diagnostics.map(formatDiagnostic).join("\n"),
  );

async function pictureFile(bytes: number[], width: number) {
  const path = join(temporaryFolder(), "in.png");
  await writePng(path, {
    format: "srgb8",
    shape: [width, bytes.length / 4 / width],
    bytes: Uint8Array.from(bytes),
  });
  return path;
}

describe("values", () => {
  test("every scalar type keeps its extremes, by value and in a buffer", async () => {
    const extremes = {
      char: -128,
      uchar: 255,
      short: -32768,
      ushort: 65535,
      int: -(2 ** 31),
      uint: 2 ** 32 - 1,
      long: -(2n ** 63n),
      ulong: 2n ** 64n - 1n,
      float: 0.1,
    };
    const types = Object.keys(extremes);
    const text = `__poem run(${types.map((type) => `${type} one_${type}, __global ${type} *${type}s`)}){
      ${types.map((type) => `${type}s[0] = one_${type};`).join("")} }`;
    const entries = Object.entries(extremes);
    const args = Object.fromEntries(
      entries.flatMap(([type, value]) => [
        [`one_${type}`, value],
        [`${type}s`, [0, value]],
      ]),
    );
    const { buffers } = await run(text, { args, global: [1] });
    expect(buffers).toEqual(Object.fromEntries(entries.map(([type, value]) => [`${type}s`, [value, value]])));
  });

  test("halves, NaN and the infinities go both ways", async () => {
    const text =
      "__poem run(__global half *h, __global float *f){ vstore_half(2 * vload_half(_idx, h), _idx, h); f[_idx] = -f[_idx]; }";
    const { buffers } = await run(text, {
      args: { h: [0.25, -1000, 60000], f: ["Infinity", "NaN", 2 ** 30] },
    });
    expect(buffers).toEqual({ h: [0.5, -2000, "Infinity"], f: ["-Infinity", "NaN", -(2 ** 30)] });
  });

  test("vectors come back in the form given, and three components take the room of four", async () => {
    const text =
      "__poem run(__global float3 *a, __global int3 *b, short2 by){ a[_idx] += by.x; b[_idx] += by.y; }";
    const { buffers } = await run(text, {
      args: {
        a: [
          [1, 2, 3],
          [4, 5, 6],
        ],
        b: [1, 2, 3, 4, 5, 6],
        by: [10, 20],
      },
    });
    expect(buffers).toEqual({
      a: [
        [11, 12, 13],
        [14, 15, 16],
      ],
      b: [21, 22, 23, 24, 25, 26],
    });
  });

  test("structs lie where the device expects: padded, nested, packed, aligned and overlaid", async () => {
    const text = `
      typedef struct __attribute__((packed)) { char tag; int size; } tight;
      typedef union { float real; uint bits; } word;
      typedef struct {
        char flag; float3 at; tight parts[2]; long id; uchar late __attribute__((aligned(32))); word w; short end;
      } body;
      __poem run(__global body *bodies, body step){
        __global body *b = bodies + _idx;
        b->flag += step.flag; b->at += step.at; b->parts[1].size += step.parts[1].size;
        b->id += step.id; b->late += step.late; b->w.bits ^= step.w.bits; b->end += step.end;
      }`;
    const body = (n: number, w: object) => {
      return {
        flag: n,
        at: [n, 2 * n, 3 * n],
        parts: [[7, 8], { tag: 9, size: n }],
        id: n,
        late: n,
        w,
        end: n,
      };
    };
    const args = {
      bodies: [body(1, { real: 1 }), body(2, { real: 2 })],
      step: Object.values(body(10, { bits: 2 ** 31 })),
    };
    const { buffers } = await run(text, { args });
    expect(buffers.bodies).toMatchObject([body(11, { real: -1 }), body(12, { real: -2 })]);
  });

  test("a __local pointer takes a length in elements", async () => {
    const text = `__poem run(__global int *data, __local int4 *tile){
      tile[get_local_id(0)].w = data[_idx]; barrier(CLK_LOCAL_MEM_FENCE); data[_idx] = tile[1 - get_local_id(0)].w; }`;
    expect((await run(text, { local: [2], args: { data: [1, 2, 3, 4], tile: 2 } })).buffers.data).toEqual([
      2, 1, 4, 3,
    ]);
  });

  test("a poem is never padded, and poems run in order on shared buffers", async () => {
    const text = `__poem count(__global int *n){ atomic_inc(n); } __poem twice(__global int *n){ if (_idx == 0) n[0] *= 2; }`;
    const { buffers, profile } = await run(text, {
      poems: ["count", "twice"],
      global: [1009],
      args: { n: [0] },
    });
    expect(buffers.n).toEqual([2018]);
    expect(profile.map(({ kernel }) => kernel)).toEqual(["count", "twice"]);
  });
});

describe("pictures", () => {
  const SHADER = `@include "QB/output.qbl"
    __poem run(quibble_pixels_rgb888 p, quibble_simple_camera cam){
      quibble_point_2D pt = qb_find_point_location(_idx, cam);
      quibble_color_rgb888 color = {100 + 10 * pt.x, 100 + 10 * pt.y, 100 * p_color_type / 3 + 10 * p_width + p_height};
      histogram_output_rgb888(pt, color, cam, p);
    }`;

  test("a size supplies pixels, companions, a centred camera and the global size", async () => {
    const { picture } = await run(SHADER, { size: { width: 2, height: 2 } });
    expect([...picture!.bytes]).toEqual([
      90, 90, 122, 255, 110, 90, 122, 255, 90, 110, 122, 255, 110, 110, 122, 255,
    ]);
  });

  test("the camera has exactly the picture's rows at any size", () => {
    for (let width = 1; width < 400; width++) {
      for (const height of [1, 7, 333, 1080, 16_383]) {
        const [ppu, , sizeY] = cameraFor({ width, height }) as [number, number, number];
        expect(Math.ceil(Math.fround(sizeY * ppu))).toBe(height);
      }
    }
  });

  test("pixels may start as a file", async () => {
    const text =
      '@include "QB/colors.qbl"\n__poem run(quibble_pixels_prgba8888 p){ p[_idx].red += p_width + p[_idx].priority; }';
    const { picture } = await run(text, { args: { p: await pictureFile([1, 2, 3, 4, 5, 6, 7, 8], 2) } });
    expect([...picture!.bytes]).toEqual([3, 2, 3, 4, 7, 6, 7, 8]);
  });

  test("an image is read through a sampler, and a writable one is the picture", async () => {
    const text = `__poem run(read_only image2d_t from, sampler_t how, write_only image2d_t to){
      int2 at = (int2)(_idx, get_global_id(1));
      write_imagef(to, at, read_imagef(from, how, (convert_float2(at) + (float2)(1.5f, 0.5f)) / 2)); }`;
    const from = await pictureFile(
      [1, 2, 3, 4].flatMap((n) => [10 * n, 0, 0, 255]),
      2,
    );
    const { picture } = await run(text, { args: { from, how: "CLK_ADDRESS_REPEAT | normalized, linear" } });
    expect(picture!.bytes.filter((_, index) => index % 4 === 0).join()).toBe("20,10,40,30");
  });

  test("without a size, pixels are asked for once", async () => {
    expect((await refusal(SHADER)).match(/error: .*/g)).toEqual([
      expect.stringMatching(/"p" .* needs a value/),
      expect.stringMatching(/"cam" .* needs a value/),
    ]);
  });
});

describe("refusals", () => {
  const TEXT = `typedef struct { float mass; uchar kind; } body;
__poem run(__global body *bodies, int count){}`;
  const bodies = [[1, 2]];

  test.each<[ScribbleCall, RegExp]>([
    [{ args: { bodies } }, /^test.qbl:2:8: error: "count" \(int\) needs a value.*--arg count=0/s],
    [{ args: { bodies, cuont: 1 } }, /no parameter "cuont".*Did you mean "count"/s],
    [
      { args: { bodies, count: 1.5 } },
      /"count" takes a whole number from -2147483648 to 2147483647, but was given 1.5/,
    ],
    [{ args: { bodies, count: [1] } }, /"count" takes a whole number/],
    [{ args: { bodies: 3, count: 1 } }, /"bodies" takes an array/],
    [
      {
        args: {
          bodies: [
            [1, 2],
            [1, 256],
          ],
          count: 1,
        },
      },
      /"bodies\[1\].kind" takes a whole number from 0 to 255/,
    ],
    [{ args: { bodies: [[1e39, 0]], count: 1 } }, /"bodies\[0\].mass" takes a number within/],
    [{ args: { bodies: [{ mas: 1, kind: 0 }], count: 1 } }, /no field "mas".*Did you mean "mass"/s],
    [{ args: { bodies: [{ mass: 1 }], count: 1 } }, /2 fields \(mass, kind\)/],
    [{ global: [1], args: { bodies: { zeros: 2 ** 40 }, count: 1 } }, /"bodies" needs 8388608 MiB/],
    [{ poems: ["rnu"] }, /no poem "rnu".*Did you mean "run"/s],
    [
      { global: [10], local: [4], args: { bodies, count: 1 } },
      /local size 4 does not divide the global size 10/,
    ],
    [{ global: [4, 4], local: [4], args: { bodies, count: 1 } }, /differ in their dimensions/],
  ])("%j", async (call, message) => {
    expect(await refusal(TEXT, call)).toMatch(message);
  });

  test("several poems need a choice", async () => {
    expect(await refusal("__poem a(){} __poem b(){}")).toMatch(/--poem.*a, b/s);
  });

  test("the driver's error is placed in the scribble", async () => {
    const text = "__poem run(__global float *out){\n  float4 v = 0;\n  out[0] = v;\n}";
    expect(await refusal(text, { args: { out: [0] } })).toMatch(
      /^test.qbl:3:\d+: error: .*\n {2}out\[0\] = v;/,
    );
  });

  test("a crash names the poem, and the next run works", async () => {
    const text = "__poem wild(__global int *out, long far){ out[far] = 1; }";
    expect(await refusal(text, { args: { out: [0], far: 2 ** 45 } })).toMatch(/^test.qbl:1:8: error: .*wild/);
    expect((await run(text, { args: { out: [0], far: 0 } })).buffers.out).toEqual([1]);
  });
});
