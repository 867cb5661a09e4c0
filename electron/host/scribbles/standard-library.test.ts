import { describe, expect, test } from "vitest";
import { runScribble } from "../testing/run-scribble";
import { suiteEngine } from "../testing/suite-engine";
import type { ScribbleCall } from "./plan";

const engine = suiteEngine();
const INCLUDES = '@include "QB/chaos.qbl"\n@include "QB/output.qbl"\n';

/** Runs a body that reports numbers with `PUT(number)` and points with `PUT2(point)`. */
async function numbers(body: string, type = "float") {
  const text = `${INCLUDES}
    #define PUT(value) out[n[0]++] = (value)
    #define PUT2(point) PUT((point).x); PUT((point).y)
    typedef quibble_point_2D P;
    __poem run(__global ${type} *out, __global int *n){ ${body} }`;
  const { buffers } = await runScribble(engine(), text, {
    global: [1],
    args: { out: { zeros: 2000 }, n: [0] },
  });
  return buffers.out!.slice(0, buffers.n![0] as number) as number[];
}

function expectClose(actual: number[], wanted: number[], tolerance = 1e-5) {
  expect(actual).toHaveLength(wanted.length);
  for (const [index, value] of wanted.entries()) {
    expect(Math.abs(actual[index]! - value), `number ${index}`).toBeLessThan(tolerance);
  }
}

function pcg(seed: bigint) {
  let state = 0n;
  const next = () => {
    const old = state;
    state = BigInt.asUintN(64, old * 6364136223846793005n + 1442695040888963407n);
    const mixed = Number(BigInt.asUintN(32, ((old >> 18n) ^ old) >> 27n));
    const turn = Number(old >> 59n);
    return ((mixed >>> turn) | (mixed << (32 - turn))) >>> 0;
  };
  next();
  state += seed;
  next();
  return next;
}

type Point = [number, number];

function diskMap([x, y]: Point, radius: number, [cx, cy]: Point, k: number, naive: boolean): Point {
  const r = Math.hypot(x - cx, y - cy) / radius;
  const turns = (Math.atan2(y - cy, x - cx) / (2 * Math.PI) + 1) % 1;
  const [reach, angle] = naive ? [turns, Math.PI * (r + k)] : [Math.sqrt(turns), Math.PI * (r * r + k)];
  return [cx + radius * reach * Math.cos(angle), cy + radius * reach * Math.sin(angle)];
}

test.each(["points", "colors", "simple_camera", "output", "chaos", "trigonometry"])(
  "%s.qbl stands alone",
  async (name) => {
    const text = `@include "QB/${name}.qbl"\n@include "QB/${name}.qbl"\n__poem run(__global int *out){ out[0] = 7; }`;
    expect((await runScribble(engine(), text, { args: { out: [0] } })).buffers.out).toEqual([7]);
  },
);

test("types have their stated sizes and fields in order", async () => {
  const types =
    "point_1D point_2D point_3D pcolor_rgb888 pcolor_rgba8888 color_rgb888 color_rgba8888 simple_camera pcg_state";
  const sizes = types.split(" ").map((name) => `PUT(sizeof(quibble_${name}));`);
  const got = await numbers(`${sizes.join("")}
    quibble_pcolor_rgba8888 c = {1, 2, 3, 4, 5};
    PUT(c.red); PUT(c.green); PUT(c.blue); PUT(c.alpha); PUT(c.priority);
    PUT(qb_point_1D(6).x); PUT2(qb_point_2D(7, 8)); PUT2(qb_point_3D(9, 10, 11)); PUT(qb_point_3D(9, 10, 11).z);
    PUT2(halfway(qb_point_2D(1, 2), qb_point_2D(4, -6)));`);
  expect(got).toEqual([4, 8, 12, 4, 5, 3, 4, 20, 24, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 2.5, -2]);
});

test("channels round down and saturate", async () => {
  const got = await numbers(`
    PUT(qb_color_clamp(0.5f, 0, 1)); PUT(qb_color_clamp(15, 10, 30)); PUT(qb_color_clamp(30, 10, 30));
    PUT(qb_color_clamp(-1e30f, 0, 1)); PUT(qb_color_clamp(1e30f, 0, 1)); PUT(qb_color_clamp(NAN, 0, 1));
    PUT(qb_as_float(51));
    quibble_color_rgb888 a = qb_color_rgb888(1, 0.5f, 0.25f);
    quibble_color_rgba8888 b = qb_color_rgba8888(0, 2, 0.1f, 0.75f);
    quibble_pcolor_rgb888 c = qb_pcolor_rgb888(0.25f, 0, 1, 0.5f);
    quibble_pcolor_rgba8888 d = qb_pcolor_rgba8888(0, 0.1f, 0.25f, 0.5f, 0.75f);
    PUT(a.red); PUT(a.green); PUT(a.blue); PUT(b.red); PUT(b.green); PUT(b.blue); PUT(b.alpha);
    PUT(c.red); PUT(c.green); PUT(c.blue); PUT(c.priority);
    PUT(d.red); PUT(d.green); PUT(d.blue); PUT(d.alpha); PUT(d.priority);`);
  expectClose(
    got,
    [127, 63, 255, 0, 255, 0, 0.2, 255, 127, 63, 0, 255, 25, 191, 63, 0, 255, 127, 0, 25, 63, 127, 191],
  );
});

test("a camera's lower edges are inside, its upper edges outside, and an empty axis counts for nothing", async () => {
  const got = await numbers(`
    quibble_simple_camera cam = {2, 2, 1.25f, -1, 4}, line = {2, 2, 0, -1, 4};
    PUT(qb_find_camera_width(cam)); PUT(qb_find_camera_height(cam)); PUT(qb_find_camera_height(line));
    PUT(qb_find_bin(-1, 4, cam)); PUT(qb_find_bin(0.99999994f, 4, cam)); PUT(qb_find_bin(0, 5.2f, cam));
    PUT(qb_find_bin(1, 4, cam)); PUT(qb_find_bin(0, 5.25f, cam)); PUT(qb_find_bin(-1.01f, 4.6f, cam));
    PUT(qb_find_bin(0, 3.99f, cam)); PUT(qb_find_bin(NAN, 4, cam)); PUT(qb_find_bin(1e30f, 4, cam));
    PUT(qb_find_bin(0.1f, 99, line)); PUT(qb_find_bin(0.1f, -99, line));
    PUT2(qb_find_point_location(6, cam));`);
  expect(got).toEqual([4, 3, 1, 0, 3, 10, -1, -1, -1, -1, -1, -1, 2, 2, 0.25, 4.75]);
});

test("the generator is PCG XSH-RR 64/32", async () => {
  const got = await numbers(
    `quibble_pcg_state state = pcg32_init(0x123456789abcdefUL);
     for (int i = 0; i < 50; i++) PUT(pcg32(&state));
     for (int i = 0; i < 50; i++) PUT(rint(fpcg32(&state) * 1e6f));`,
    "uint",
  );
  const next = pcg(0x123456789abcdefn);
  expect(got).toEqual(Array.from({ length: 100 }, (_, index) => (index < 50 ? next() : next() % 1e6)));
});

test("the disk maps follow their formulas in every quadrant, and keep the centre", async () => {
  const offsets = [-3, -1.5, -0.25, 0, 0.5, 1.75];
  const got = await numbers(`
    float offsets[] = {${offsets}};
    P centre = {1, -2};
    for (int i = 0; i < 72; i++){
      P pt = {1 + offsets[i % 6], -2 + offsets[i / 6 % 6]};
      P even = constant_disk_fx(pt, 2, centre, i / 36), naive = naive_disk_fx(pt, 2, centre, i / 36);
      PUT2(even); PUT2(naive);
    }`);
  const wanted = Array.from({ length: 72 }, (_, i) => {
    const point: Point = [1 + offsets[i % 6]!, -2 + offsets[Math.floor(i / 6) % 6]!];
    return [false, true].flatMap((naive) => diskMap(point, 2, [1, -2], Math.floor(i / 36), naive));
  });
  expectClose(got, wanted.flat());
});

describe("chaos games", () => {
  const SETUP =
    "quibble_simple_camera view = {1, 4, 2, -2, -1}; quibble_pcolor_rgba8888 one = {1, 2, 3, 4, 5};";
  const halfway = ([x, y]: Point, [u, v]: Point): Point => [(x + u) / 2, (y + v) / 2];

  function orbit(steps: number, move: (point: Point, draw: number) => [...Point, ...number[]]) {
    const next = pcg(0n);
    const y = -1 + 2 * ((next() % 1e6) / 1e6);
    let point: Point = [-2 + 4 * ((next() % 1e6) / 1e6), y];
    return Array.from({ length: steps }, () => {
      const step = move(point, next());
      point = [step[0], step[1]];
      return step;
    }).flat();
  }

  test("the triangle takes each corner's colour, and keeps changes to its point", async () => {
    const got = await numbers(`${SETUP}
      quibble_pcolor_rgba8888 two = {11, 12, 13, 14, 15}, three = {21, 22, 23, 24, 25};
      @SCALL sierpinski_chaos(20, view, qb_point_2D(0, 1), one, qb_point_2D(-1, 0), two, qb_point_2D(3, 2), three){
        _pt.x += 1;
        PUT2(_pt); PUT(_clr.red); PUT(_clr.green); PUT(_clr.blue); PUT(_clr.alpha); PUT(_clr.priority); PUT(_i);
      }`);
    const corners: Point[] = [
      [0, 1],
      [-1, 0],
      [3, 2],
    ];
    let step = 0;
    const wanted = orbit(20, (point, draw) => {
      const [x, y] = halfway(point, corners[draw % 3]!);
      return [x + 1, y, ...[1, 2, 3, 4, 5].map((channel) => channel + 10 * (draw % 3)), step++];
    });
    expectClose(got, wanted);
  });

  test.each([
    ["", [0, 0], 0, 1, 1],
    ["| location = qb_point_2D(1, 2); rotation = -2.5f; scale_x = 3; scale_y = 0.5f;", [1, 2], -2.5, 3, 0.5],
  ] as const)("the rectangle resets its colour at each step %s", async (keywords, [cx, cy], turn, sx, sy) => {
    const got = await numbers(`${SETUP}
      @SCALL rectangle_chaos(20, view, one ${keywords}){ PUT2(_pt); PUT(_clr.red); _clr.red = 9; }`);
    const corners: Point[] = [
      [sx, sy],
      [sx, -sy],
      [-sx, -sy],
      [-sx, sy],
    ];
    const wanted = orbit(20, (point, draw) => {
      const [x, y] = corners[draw % 4]!;
      const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
      return [...halfway(point, [cx + x * cos - y * sin, cy + x * sin + y * cos]), 1];
    });
    expectClose(got, wanted);
  });

  test.each([
    ["", 1, [0, 0], false],
    ["| location = qb_point_2D(1, 2); radius = 3; naive_disk = true;", 3, [1, 2], true],
  ] as const)("the circle applies its map %s", async (keywords, radius, centre, naive) => {
    const got = await numbers(`${SETUP} @SCALL circle_chaos(5, view, one ${keywords}){ PUT2(_pt); }`);
    expectClose(
      got,
      orbit(5, (point, draw) => diskMap(point, radius, [...centre], draw % 2, naive)),
      1e-3,
    );
  });
});

describe("plots", () => {
  /** Plots each colour on the pixel of the same index, the first pixel included, and once out of view. */
  async function plot(call: string, element: string, pairs: number[][][]) {
    const text = `${INCLUDES}
      __poem run(__global quibble_${element} *sheet, __global quibble_${element} *colors){
        quibble_simple_camera cam = {1, get_global_size(0), 1, 0, 0};
        ${call}(qb_point_2D(_idx + 0.5f, 0.5f), colors[_idx], cam, sheet);
        ${call}(qb_point_2D(-0.5f, 0.5f), colors[_idx], cam, sheet);
      }`;
    const args = { sheet: pairs.map(([old]) => old), colors: pairs.map(([, color]) => color) };
    const { buffers } = await runScribble(engine(), text, { args });
    expect(buffers.sheet).toEqual(pairs.map(([, color, result = color]) => result));
  }

  test("without priorities, and when asked to, they overwrite", async () => {
    await plot("histogram_output_rgb888", "color_rgb888", [
      [
        [9, 9, 9],
        [1, 2, 3],
      ],
    ]);
    await plot("histogram_output_rgba8888", "color_rgba8888", [
      [
        [9, 9, 9, 255],
        [1, 2, 3, 0],
      ],
    ]);
    await plot("histogram_overwrite_prgb888", "pcolor_rgb888", [
      [
        [9, 9, 9, 200],
        [1, 2, 3, 4],
      ],
    ]);
    await plot("histogram_overwrite_prgba8888", "pcolor_rgba8888", [
      [
        [9, 9, 9, 255, 200],
        [1, 2, 3, 4, 5],
      ],
    ]);
  });

  test("prgb888 needs a higher priority", () => {
    const old = [9, 9, 9, 5];
    return plot("histogram_output_prgb888", "pcolor_rgb888", [
      [old, [1, 2, 3, 6]],
      [old, [1, 2, 3, 5], old],
      [old, [1, 2, 3, 4], old],
    ]);
  });

  test("prgba8888 composites by priority", () => {
    const [opaque, faint] = [
      [0, 0, 255, 255, 5],
      [0, 0, 255, 51, 5],
    ];
    return plot("histogram_output_prgba8888", "pcolor_rgba8888", [
      [
        [9, 9, 9, 0, 200],
        [1, 2, 3, 4, 5],
      ],
      [opaque, [1, 2, 3, 255, 6]],
      [opaque, [255, 0, 0, 51, 6], [51, 0, 204, 255, 6]],
      [faint, [255, 0, 0, 51, 6], [142, 0, 113, 92, 6]],
      [faint, [255, 0, 0, 255, 4], [204, 0, 51, 255, 5]],
      [faint, [255, 0, 0, 0, 6], faint],
      [faint, [255, 0, 0, 255, 5], faint],
      [opaque, [255, 0, 0, 255, 4], opaque],
    ]);
  });

  test("clear_bg makes opaque black at priority 0, and stays within its pixels", async () => {
    const call: ScribbleCall = {
      size: { width: 2, height: 1 },
      global: [3],
      args: { qps: Array(3).fill([1, 2, 3, 4, 5]) },
    };
    const { buffers } = await runScribble(engine(), INCLUDES, call);
    expect(buffers.qps).toEqual([
      [0, 0, 0, 255, 0],
      [0, 0, 0, 255, 0],
      [1, 2, 3, 4, 5],
    ]);
  });
});

describe("trigonometry", () => {
  test("sin and cos are within 4 ulp, also beside their zeros and past the quick range", async () => {
    const angles = Array.from({ length: 20_000 }, (_, k) =>
      Math.fround(
        k % 2 ? (k * Math.PI) / 2 + (k % 3 ? 0 : Math.PI / 2) : (k % 4 ? -1 : 1) * 1.002 ** (k - 12_000),
      ),
    );
    const text = `@include "QB/trigonometry.qbl"
      __poem run(__global float *sines, __global float *cosines){
        sines[_idx] = sin(sines[_idx]); cosines[_idx] = cos(cosines[_idx]);
      }`;
    const { buffers } = await runScribble(engine(), text, {
      global: [angles.length],
      args: { sines: angles, cosines: angles },
    });
    const ulps = (got: number, exact: number) =>
      Math.abs(Math.fround(got) - exact) / 2 ** (Math.floor(Math.log2(Math.abs(exact))) - 23);
    const errors = angles.flatMap((angle, k) => [
      ulps(buffers.sines[k], Math.sin(angle)),
      ulps(buffers.cosines[k], Math.cos(angle)),
    ]);
    expect(Math.max(...errors)).toBeLessThan(4);
  });

  test("special values and vectors behave as the built-ins do", async () => {
    const got = await numbers(`
      PUT(signbit(sin(-0.0f * (n[0] + 1)))); PUT(cos(0.0f)); PUT(isnan(sin(INFINITY))); PUT(isnan(cos(NAN)));
      PUT2(sin((float2)(0, M_PI_2_F)));`);
    expect(got).toEqual([1, 1, 1, 1, 0, 1]);
  });
});
