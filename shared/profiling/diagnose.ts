import { isPerItem } from "../graph/checks/structure";
import { postOrder } from "../graph/checks/traversal";
import { type FlatNode, framesAround, type Port, poemOf, portKey } from "../graph/flat/flat-graph";
import type { GraphDocument } from "../graph/schema";
import type { Finding } from "../protocol/analysis";
import { VIEW_OUTPUT } from "../protocol/preview";
import { type Finished, isAuthored, itemWires, visibleNode } from "./instruments";
import { isChaosGame, pixelKey, type Range, type Reading } from "./watch";

/** Linear light below this is black on screen, and above this white. */
const DARKEST = 0.5 / 255 / 12.92;
const BRIGHTEST = 0.995;

const short = (value: number): string => String(Number(value.toPrecision(3)));

const between = ({ min, max }: Range): string =>
  short(min) === short(max) ? short(min) : `from ${short(min)} to ${short(max)}`;

function howOften(count: number, total: number): string {
  if (count >= total) return "every time";
  const percent = Math.min(99, Math.round((100 * count) / total));
  return percent > 0
    ? `${percent}% of the time`
    : `${count.toLocaleString("en")} of ${total.toLocaleString("en")} times`;
}

/** It varies by less than a screen can show. */
const isSteady = (range: Range | undefined): boolean =>
  !range || range.max - range.min <= 2e-3 * Math.max(Math.abs(range.min), Math.abs(range.max));

/** Reasons from what passed through each output of a graph, by `portKey`. */
class Diagnosis {
  private readonly nodes: FlatNode[];

  constructor(
    private readonly flat: Finished,
    private readonly document: GraphDocument,
    private readonly readings: ReadonlyMap<string, Reading>,
  ) {
    const sources = (node: FlatNode): FlatNode[] =>
      [...node.wires].flatMap(([key, { node: source, socket }]) =>
        socket.inner || (node.definition.type === "@feedback" && key === "next") ? [] : [source],
      );
    this.nodes = postOrder(flat.live, sources, {
      onCycle: ({ id }) => {
        throw new Error(`${id} depends on itself in a graph that ran.`);
      },
    });
  }

  private name({ origin }: FlatNode): { node: string; label: string } {
    const { path, label } = visibleNode(this.flat.graph, this.document.nodes, origin);
    return { node: path, label };
  }

  private reading(port: Port | undefined): Reading | undefined {
    return port && this.readings.get(portKey(port));
  }

  private outputsOf(node: FlatNode): (Reading & { port: Port })[] {
    return node.outputs.flatMap((socket) => {
      const reading = this.reading({ node, socket });
      return reading ? [{ ...reading, port: { node, socket } }] : [];
    });
  }

  /** "Its Value was from -1 to 2." */
  private inputRanges(node: FlatNode): string {
    const phrases = node.inputs.flatMap(({ key, label }) => {
      const [range, second] = this.reading(node.wires.get(key))?.ranges ?? [];
      return range && !second ? [`“${label}” was ${between(range)}`] : [];
    });
    return phrases.length > 0 && this.name(node).node === node.origin
      ? ` Its ${phrases.join(", and ")}.`
      : "";
  }

  divergent(): FlatNode[] {
    return this.nodes.filter(
      (node) =>
        isChaosGame(node) &&
        this.outputsOf(node).some(
          ({ port, count, farCount, nanCount, infiniteCount }) =>
            port.socket.key === "position" && farCount > 0 && farCount + nanCount + infiniteCount > count / 4,
        ),
    );
  }

  divergence(): Finding[] {
    return this.divergent().map((game) => {
      const { node, label } = this.name(game);
      return {
        code: "diverges",
        node,
        tag: "Flies off",
        message: `The points of ${label} grow at every step and fly off towards infinity.`,
        advice:
          "On average the moves inside must bring points closer together. Lower a scale or an amount until they do.",
      };
    });
  }

  /** Overflow in a game that diverges is that game's fault, not a node's. */
  badNumbers(): Finding[] {
    const games = this.divergent();
    const born = this.nodes
      .filter((node) => ![node, ...framesAround(node)].some((each) => games.includes(each)))
      .flatMap((node) => this.outputsOf(node).filter(({ bornCount }) => bornCount > 0));
    // A frame or a load passes on what was made inside it or before it.
    const made = born.filter(
      ({ port: { node } }) =>
        isAuthored(node) && node.definition.kind === "verse" && node.inputs.every(({ whole }) => !whole),
    );
    const [first] = made.length > 0 ? made : games.length > 0 ? [] : born;
    if (!first) return [];
    const { node, label } = this.name(first.port.node);
    const isNan = first.nanCount > 0;
    const what = isNan ? "“not a number” (NaN)" : "infinity";
    return [
      {
        code: "not-a-number",
        node,
        tag: isNan ? "First NaN" : "First infinity",
        message: `${label} is the first to give ${what}, ${howOften(first.bornCount, first.count)}. That spoils whatever is worked out from it.${this.inputRanges(first.port.node)}`,
        advice: isNan
          ? "Look for the root or logarithm of a negative number, or 0 divided by 0. Keep its input in a safe range with a Limit before it."
          : "Look for a division by 0, or a power that grows too large. Keep its input in a safe range with a Limit before it.",
      },
    ];
  }

  missedView(): Finding[] {
    return this.nodes.flatMap((finder): Finding[] => {
      const [pixel] = finder.inputs.some(({ key }) => key === "point")
        ? [this.readings.get(pixelKey(finder))]
        : [];
      const [x, y] = this.reading(finder.wires.get("point"))?.ranges ?? [];
      if ((pixel?.ranges[0]?.max ?? 0) >= 0) return [];
      const { node, label } = this.name(finder);
      const where = x && y ? ` Their x is ${between(x)} and their y ${between(y)}, but` : "";
      return [
        {
          code: "misses-view",
          node,
          tag: "All out of view",
          message: `Every point given to ${label} lies outside the picture.${where} ${where ? "the" : "The"} view shows x from −2 to 2 around the middle.`,
          advice: "Move or scale the points before they are drawn, so that they lie near 0, 0.",
        },
      ];
    });
  }

  idleFrames(): Finding[] {
    return this.nodes.flatMap((frame): Finding[] => {
      const { kind } = frame.definition;
      if (!isAuthored(frame) || (kind !== "poem" && kind !== "stanza")) return [];
      const inside = this.nodes.filter((each) => framesAround(each).includes(frame));
      const seen = inside.flatMap((each) => this.outputsOf(each));
      // A warm-up is counted but has no range.
      const tookNoPart = ({ count, ranges, nanCount, infiniteCount }: Reading): boolean =>
        isChaosGame(frame) ? !ranges[0] && nanCount + infiniteCount === 0 : count === 0;
      const isIdle = seen.length > 0 && seen.every(tookNoPart);
      const takes = frame.inputs.filter(({ inner }) => inner);
      const { node, label } = this.name(frame);
      if (isIdle && (kind === "poem" || poemOf(frame) === frame.parent)) {
        const message = kind === "poem" ? `${label} has no items to run over.` : `${label} takes no steps.`;
        const advice =
          kind === "poem" ? "Its list is empty, or its count is 0." : "Raise its count of steps.";
        return [{ code: "never-runs", node, tag: "Never runs", message, advice }];
      }
      if (!takes[0] || takes.some(({ key }) => frame.wires.has(key))) return [];
      return [
        {
          code: "unwired",
          node,
          tag: "Nothing handed back",
          message: `Nothing is handed back to ${label}, so the nodes inside it do not reach its result.`,
          advice: `Wire the last node inside it to “${takes[0].label}” on its right edge.`,
        },
      ];
    });
  }

  /** Follows wires back from the picture while `holds`, through buffers too. The furthest nodes come first. */
  private traceBack(start: Port, holds: (reading: Reading, port: Port) => boolean): FlatNode[] {
    const reached = new Set([start.node]);
    for (const node of reached) {
      if (isAuthored(node) && node.definition.effect) continue;
      for (const port of node.wires.values()) {
        const reading = this.reading(port);
        if (
          isPerItem(port.socket) ? reading && !port.socket.inner && holds(reading, port) : port.socket.whole
        )
          reached.add(port.node);
      }
    }
    return this.nodes.filter((node) => reached.has(node) && isAuthored(node));
  }

  flatPicture(): Finding[] {
    const stored = this.flat.results.find(({ name }) => name === VIEW_OUTPUT)?.sink.wires.get("value");
    const shown = stored?.node.wires.get("value");
    const reading = this.reading(shown);
    if (!shown || !reading) return [];
    const isClear = ({ ranges }: Reading): boolean => (ranges[3]?.max ?? 1) < 0.5 / 255;
    if (isClear(reading)) {
      const chain = this.traceBack(shown, isClear).filter(
        (each) => this.outputsOf(each).some(isClear) || each.outputs.some(({ whole }) => whole),
      );
      const { node, label } = this.name(
        chain.find((each) => itemWires(each).length > 0) ?? chain[0] ?? shown.node,
      );
      return [
        {
          code: "transparent",
          node,
          tag: "Transparent",
          message: `${label} gives an alpha of 0 everywhere, so the picture is fully transparent.`,
          advice: "Raise its opacity, or the alpha of the colour that it is given.",
        },
      ];
    }

    const isFlat = ({ ranges }: Reading): boolean => ranges.every(isSteady);
    const colors = reading.ranges.slice(0, 3);
    const isBlack = colors.every((range) => (range?.max ?? 0) < DARKEST);
    const isWhite = colors.every((range) => (range?.min ?? 0) > BRIGHTEST);
    const chain = this.traceBack(shown, isFlat);
    if (isFlat(reading)) {
      const varies = (port: Port): boolean => !isFlat(this.reading(port) ?? reading);
      const flattener = chain.find((each) => itemWires(each).some(([, port]) => varies(port)));
      const culprit = flattener ?? chain.at(-1) ?? shown.node;
      const { node, label } = this.name(culprit);
      const [range, second] = this.outputsOf(culprit)[0]?.ranges ?? [];
      const value = range && !second ? short(range.min) : "the same value";
      const finding = flattener
        ? {
            message: `What goes into ${label} varies, but it gives ${value} everywhere.${this.inputRanges(culprit)}`,
            advice: "Look for a setting at 0, or a threshold or a range that its input never reaches.",
          }
        : {
            message: `${label} gives one colour everywhere, because nothing wired into it differs from pixel to pixel.`,
            advice: "Wire a pattern, a shape or a photo into it.",
          };
      return [{ code: "uniform", node, tag: "Same everywhere", ...finding }];
    }
    if (!isBlack && !isWhite) return [];
    const { node, label } = this.name(
      isAuthored(shown.node) ? shown.node : (this.traceBack(shown, () => true).at(-1) ?? shown.node),
    );
    const all = {
      min: Math.min(...colors.map((range) => range?.min ?? 0)),
      max: Math.max(...colors.map((range) => range?.max ?? 0)),
    };
    return [
      {
        code: "uniform",
        node,
        tag: isBlack ? "Too dark" : "Too bright",
        message: `${label} gives values ${between(all)}, which all show as ${isBlack ? "black" : "white"}. Colours run from 0 to 1.`,
        advice: "Put a Change range after it to bring that range to 0 to 1.",
      },
    ];
  }
}

/** The likeliest cause first. A flat picture is traced only when nothing else accounts for it. */
export function diagnose(
  flat: Finished,
  document: GraphDocument,
  readings: ReadonlyMap<string, Reading>,
): Finding[] {
  const diagnosis = new Diagnosis(flat, document, readings);
  const numeric = [...diagnosis.divergence(), ...diagnosis.badNumbers()];
  const causes = [
    ...numeric,
    ...(numeric.length > 0 ? [] : diagnosis.missedView()),
    ...diagnosis.idleFrames(),
  ];
  const findings = causes.length > 0 ? causes : diagnosis.flatPicture();
  return [...new Map(findings.map((each) => [`${each.code} ${each.node}`, each])).values()];
}
