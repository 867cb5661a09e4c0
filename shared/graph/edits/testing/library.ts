import { readLibrary } from "../../../library/library";

const SCRIBBLE = `
/** Noise
 * @in point [implicit position]
 * @in scale [range 0.5..20; log]
 * @in seed [seed]
 * @in style [menu Soft, Hard] */
__verse noise(qb_point point, float *value | float scale = 4.0f; int seed = 0; int style = 0;){}
/** Tint */
__verse tint(float amount, qb_color *color){}
/** Invert */
__verse invert(qb_color color, qb_color *result){}
/** Halve */
__verse halve(float x, float *result){}
/** Add
 * @componentwise */
__verse add(qb_any a, qb_any b, qb_any *result){}
/** Swirl
 * @distorts
 * @in point [implicit position] */
__verse swirl(qb_point point, qb_point *moved | float twist = 1.0f;){}
/** Sharpen */
__verse sharpen(__global const qb_color *picture, qb_color *result){}
/** Plot
 * @inout canvas */
__verse plot(qb_point point, __global qb_color *canvas){}
/** Repeat
 * @carries loop
 * @lends step [type integer] */
__stanza repeat(| int times = 4;){ __split_stanza(); }
/** Guard */
__stanza guard(){ __split_stanza(); }
/** Choose
 * @carries choice
 * @slots Branch... */
__stanza choose(int which){ __split_stanza(); }
`;

const BLUR = {
  label: "Blur",
  inputs: [{ key: "picture", label: "Picture", type: "color", whole: true }],
  outputs: [{ key: "result", label: "Result", type: "color", whole: true }],
  nodes: {
    in: { type: "@group-input", x: 0, y: 0 },
    poem: { type: "@poem", x: 300, y: 0, values: { domain: 1 } },
    sharpen: {
      type: "sharpen",
      parent: "poem",
      x: 120,
      y: 80,
      wires: { picture: { node: "in", socket: "picture" } },
    },
    out: { type: "@group-output", x: 800, y: 0, wires: { result: { node: "sharpen", socket: "result" } } },
  },
};

const SOFTEN = {
  ...BLUR,
  label: "Soften",
  nodes: {
    in: BLUR.nodes.in,
    blur: { type: "blur", x: 300, y: 0, wires: BLUR.nodes.sharpen.wires },
    out: { ...BLUR.nodes.out, wires: { result: { node: "blur", socket: "result" } } },
  },
};

/** One node of each kind that the rules tell apart. */
export const library = readLibrary([
  { path: "test.qbl", text: SCRIBBLE, origin: "user" },
  { path: "soften.qgroup", text: JSON.stringify(SOFTEN), origin: "user" },
  { path: "blur.qgroup", text: JSON.stringify(BLUR), origin: "user" },
]);
