import { library, render, sketch } from "../../../../electron/host/pipeline/testing/graphs";

export { startTestEngine } from "../../../../electron/host/engine/testing/engine";
export { faultsIn, library, render, sketch } from "../../../../electron/host/pipeline/testing/graphs";

export const PARTS = { number: 1, integer: 1, toggle: 1, point: 2, vector: 3, color: 4 };

/** Drawn values are whole multiples of this, so that a float and a double hold them alike. */
const GRAIN = 4096;

const SCRIBBLE = `
QB_INLINE int draw_whole(int item, int salt, int low, int high){
    return low + (int)(((item + 1) * (item + salt) * 2654435761u >> 8) % (uint)(high - low + 1));
}
#define DRAW(part) (draw_whole(_item, salt + part * 101, low, high) * (1.0f / ${GRAIN}))
__verse draw_integer(int salt, int low, int high, int *value){ *value = draw_whole(_item, salt, low, high); }
__verse draw_toggle(int salt, int low, int high, qb_toggle *value){ *value = draw_whole(_item, salt, low, high); }
__verse draw_number(int salt, int low, int high, float *value){ *value = DRAW(0); }
__verse draw_point(int salt, int low, int high, qb_point *value){ *value = (qb_point){DRAW(0), DRAW(1)}; }
__verse draw_vector(int salt, int low, int high, qb_vector *value){ *value = (qb_vector){DRAW(0), DRAW(1), DRAW(2)}; }
__verse draw_color(int salt, int low, int high, qb_color *value){ *value = (qb_color){DRAW(0), DRAW(1), DRAW(2), DRAW(3)}; }
__verse extreme(float *value){
    const int kind = (_item + _row) % 6;
    *value = kind == 0 ? NAN : kind == 1 ? INFINITY : kind == 2 ? -INFINITY : kind == 3 ? 3e9f : kind == 4 ? -1e30f : 0.0f;
}`;

/** A node that gives each item another value of a type, and the same values worked out here. */
export function drawn(type, [min, max], salt, parent = "poem") {
  const grain = type === "integer" || type === "toggle" ? 1 : GRAIN;
  const [low, high] = [Math.ceil(min * grain), Math.floor(max * grain)];
  const part = (item, index) =>
    (low + ((Math.imul((item + 1) * (item + salt + index * 101), 2654435761) >>> 8) % (high - low + 1))) /
    grain;
  return {
    node: [`draw_${type}`, parent, { salt, low, high }],
    at: (item) =>
      PARTS[type] === 1
        ? part(item, 0)
        : Array.from({ length: PARTS[type] }, (_, index) => part(item, index)),
  };
}

/** Runs nodes, and gives the numbers of each `"node.socket"` in `reads`: one entry for each item. */
export async function read(engine, nodes, reads, size = {}, options = {}) {
  const outputs = reads.map((source, index) => [
    `read${index}`,
    ["@output", "", { value: `<${source}` }, { label: source }],
  ]);
  const document = sketch(
    { poem: ["@poem"], ...nodes, ...Object.fromEntries(outputs) },
    { ...size, scribbles: { "probe.qbl": SCRIBBLE } },
  );
  const { values, outputs: data } = await render(engine, document, options);
  return reads.map((source) => {
    const { format, shape } = data.find(({ name }) => name === source);
    const [numbers, parts] = [values[source], PARTS[format]];
    const items = Array.from({ length: numbers.length / parts }, (_, item) =>
      parts === 1 ? numbers[item] : numbers.slice(item * parts, (item + 1) * parts),
    );
    return Object.assign(items, { shape });
  });
}

/** The middle of each pixel, row by row. */
export function positions({ width, height }) {
  return Array.from({ length: width * height }, (_, item) => [
    (((item % width) + 0.5 - width / 2) * 4) / width,
    ((Math.floor(item / width) + 0.5 - height / 2) * 4) / width,
  ]);
}

/** A node's menus as they start, then with each other option in turn. */
export function menuChoices(type) {
  const menus = library.definitions.get(type).inputs.filter(({ options }) => options);
  const initial = Object.fromEntries(menus.map((menu) => [menu.key, menu.default ?? 0]));
  const others = menus.flatMap(({ key, options }) =>
    options.flatMap((_, index) => (index === initial[key] ? [] : [{ ...initial, [key]: index }])),
  );
  return [initial, ...others];
}

/**
 * Splits cases into runs of one kernel each. A kernel takes only so many arguments, and a driver's
 * compiler slows sharply with the number of loops, which is why a node with its own counts for more.
 */
export function inBatches(cases) {
  const batches = [];
  let load = Number.POSITIVE_INFINITY;
  for (const entry of cases) {
    const { outputs, code } = library.definitions.get(entry.type);
    const weight = outputs.length * (code?.bindings.some(({ lanes }) => lanes) ? 4 : 1);
    load += weight;
    if (load > 56) {
      batches.push([]);
      load = weight;
    }
    batches.at(-1).push(entry);
  }
  return batches;
}

/** The largest difference between two lists of numbers, to any depth. NaN if either has one, or their lengths differ. */
export function largestError(actual, expected) {
  const [a, b] = [actual, expected].map((list) => [list].flat(3));
  if (a.length !== b.length) return Number.NaN;
  return a.reduce((worst, value, index) => Math.max(worst, Math.abs(value - b[index])), 0);
}

export const mean = (list) => list.reduce((sum, value) => sum + value, 0) / list.length;
