import type { Names } from "./names";

/** A wire's variable. */
export interface Variable {
  name: string;
  cType: string;
  /** The lane loop that it was declared in. Absent when it is one value for all lanes. */
  lane?: object;
}

export interface BodyLine {
  text: string;
  node?: string;
}

interface DraftLine extends BodyLine {
  /** The line exists only if this variable does, or does not, turn out to be an array. */
  only?: { name: string; isArray: boolean };
}

/** Follows a variable's name wherever `[_lane]` may have to. */
const LANE_MARK = "§";

/**
 * The statements of a poem. Runs of per-item statements share a loop over the lanes. A variable is a
 * plain local until it is used in another loop than its own, which makes it an array.
 */
export class Body {
  /** The node that new lines belong to. */
  node: string | undefined;
  private readonly lines: (DraftLine | DraftLine[])[] = [];
  private readonly arrays = new Set<string>();
  /** The open lane loop, with the declarations that go before it if it is one of ours. */
  private lane: { before?: DraftLine[] } | undefined;
  /** How many blocks deep we are within a lane loop, which then cannot be closed. */
  private pinned = 0;

  constructor(
    private readonly names: Names,
    private depth: number,
  ) {}

  get isPinned(): boolean {
    return this.pinned > 0;
  }

  private draft(text: string, only?: DraftLine["only"], depth = this.depth): DraftLine {
    return { text: "    ".repeat(depth) + text, node: this.node, only };
  }

  write(text: string): void {
    this.lines.push(this.draft(text));
  }

  enterLanes(): void {
    if (this.lane) return;
    const before: DraftLine[] = [];
    this.lines.push(before, { ...this.draft("@SCALL each_lane(){"), node: undefined });
    this.lane = { before };
    this.depth++;
  }

  leaveLanes(): void {
    if (!this.lane || this.isPinned) return;
    this.lane = undefined;
    this.depth--;
    this.lines.push({ ...this.draft("}"), node: undefined });
  }

  /** `isLaneLoop` says that the stanza runs this block within a lane loop of its own. */
  block(header: string, writeInside: () => void, isLaneLoop = false): void {
    const { node, lane } = this;
    const pins = Number(isLaneLoop || lane !== undefined);
    this.write(`${header}{`);
    this.depth++;
    this.pinned += pins;
    if (isLaneLoop) this.lane ??= {};
    writeInside();
    this.leaveLanes();
    this.pinned -= pins;
    this.lane = lane;
    this.depth--;
    this.node = node;
    this.write("}");
  }

  /** Within a lane loop, a variable for each lane; outside, one for all. */
  declare(label: string, cType: string, initial?: string): Variable {
    const name = this.names.issue(label);
    const plain = `${cType} ${name}${initial === undefined ? "" : ` = ${initial}`};`;
    this.lines.push(this.draft(plain, { name, isArray: false }));
    if (!this.lane) return { name, cType };
    const asArray = { name, isArray: true };
    const hoisted = this.isPinned ? undefined : this.lane.before;
    (hoisted ?? this.lines).push(
      this.draft(`${cType} ${name}[QB_LANES];`, asArray, this.depth - Number(hoisted !== undefined)),
    );
    if (initial !== undefined) this.lines.push(this.draft(`${name}[_lane] = ${initial};`, asArray));
    return { name, cType, lane: this.lane };
  }

  /** An array that a node fills in lane loops of its own. */
  declareArray(label: string, cType: string): Variable {
    const name = this.names.issue(label);
    // A node that runs lane by lane is called within a loop, and a later loop may read what it gave.
    const hoisted = this.isPinned ? undefined : this.lane?.before;
    (hoisted ?? this.lines).push(
      this.draft(`${cType} ${name}[QB_LANES];`, undefined, this.depth - Number(hoisted !== undefined)),
    );
    this.arrays.add(name);
    return { name, cType, lane: {} };
  }

  /** The variable's value for the current lane. */
  read(variable: Variable): string {
    if (variable.lane && variable.lane !== this.lane) this.arrays.add(variable.name);
    return variable.lane ? variable.name + LANE_MARK : variable.name;
  }

  /** The variable's values for all lanes. */
  readArray({ name }: Variable): string {
    this.arrays.add(name);
    return name;
  }

  finish(): BodyLine[] {
    const mark = new RegExp(`(\\w+)${LANE_MARK}`, "g");
    return this.lines
      .flat()
      .filter(({ only }) => !only || this.arrays.has(only.name) === only.isArray)
      .map(({ text, node }) => ({
        text: text.replace(mark, (_, name) => (this.arrays.has(name) ? `${name}[_lane]` : name)),
        node,
      }));
  }
}
