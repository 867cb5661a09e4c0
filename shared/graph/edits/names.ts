import { labelOf } from "../checks/structure";
import type { Scope } from "../shape";

/** An id or a socket key that recalls `text`. It starts with a letter, as objects sort numbers ahead of other keys. */
export function keyFrom(text: string): string {
  const words =
    text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return (
    words
      .join("-")
      .replace(/^[\d-]+/, "")
      .slice(0, 40) || "node"
  );
}

function partsOf(name: string, separator: string): [stem: string, number: number] {
  const [, stem = "", number = 1] = new RegExp(`^(.*?)(?:${separator}(\\d{1,6}))?$`, "s").exec(name) ?? [];
  return [stem, Number(number)];
}

function firstFree(wanted: string, separator: string, isTaken: (name: string) => boolean): string {
  const [stem, number] = partsOf(wanted, separator);
  let name = wanted;
  for (let count = number + 1; isTaken(name); count++) name = `${stem}${separator}${count}`;
  return name;
}

export function uniqueKey(wanted: string, isTaken: (key: string) => boolean, separator = "-"): string {
  return firstFree(wanted, separator, (key) => key in Object.prototype || isTaken(key));
}

/** Gives ids to many nodes, without starting the search for a free one over for each. */
export function idIssuer(isTaken: (key: string) => boolean): (name: string) => string {
  const latestByStem = new Map<string, string>();
  return (name) => {
    const wanted = keyFrom(name);
    if (!isTaken(wanted)) return uniqueKey(wanted, isTaken);
    const [stem] = partsOf(wanted, "-");
    const id = uniqueKey(latestByStem.get(stem) ?? wanted, isTaken);
    latestByStem.set(stem, id);
    return id;
  };
}

export function uniqueLabel(wanted: string, taken: Iterable<string>): string {
  const labels = new Set([...taken].map((label) => label.toLowerCase()));
  return firstFree(wanted, " ", (label) => labels.has(label.toLowerCase()));
}

/** The command line knows controls and outputs by their names. */
export const needsOwnName = (type: string): boolean => type === "@control" || type === "@output";

/** `wanted`, numbered if another node of this type has that name. */
export function ownName(scope: Scope, type: string, wanted: string, except?: string): string {
  const others = Object.keys(scope.nodes).filter((id) => id !== except && scope.nodes[id]?.type === type);
  return uniqueLabel(
    wanted,
    others.map((id) => labelOf(scope, id)),
  );
}
