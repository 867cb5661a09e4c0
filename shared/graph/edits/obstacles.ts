import type { Rectangle } from "./layout";

const CELL_SIDE = 512;
const MAX_CELL_COUNT = 256;

export function overlaps(a: Rectangle, b: Rectangle): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** The grid's cells under a rectangle, or nothing if they are too many to list. */
function cellsUnder({ x, y, width, height }: Rectangle): string[] | undefined {
  const cell = (coordinate: number): number => Math.floor(coordinate / CELL_SIDE);
  const [left, right, top, bottom] = [cell(x), cell(x + width), cell(y), cell(y + height)];
  if ((right - left + 1) * (bottom - top + 1) > MAX_CELL_COUNT) return undefined;
  const cells: string[] = [];
  for (let row = top; row <= bottom; row++)
    for (let column = left; column <= right; column++) cells.push(`${column} ${row}`);
  return cells;
}

/** Rectangles in a grid, so that finding what is in the way does not look at them all. */
export class Obstacles<Item extends Rectangle> {
  private readonly items: Item[] = [];
  /** Indices, by cell. The key "" has those that span too many cells. */
  private readonly grid = new Map<string, number[]>();

  add(item: Item): void {
    const index = this.items.push(item) - 1;
    for (const cell of cellsUnder(item) ?? [""]) this.grid.getOrInsert(cell, []).push(index);
  }

  /** Of those that overlap `box`, the one that was added first. */
  firstOver(box: Rectangle): Item | undefined {
    const { items, grid } = this;
    const cells = cellsUnder(box);
    if (!cells) return items.find((item) => overlaps(box, item));
    const firsts = ["", ...cells].map(
      (cell) => grid.get(cell)?.find((index) => overlaps(box, items[index] as Item)) ?? items.length,
    );
    return items[Math.min(...firsts)];
  }
}
