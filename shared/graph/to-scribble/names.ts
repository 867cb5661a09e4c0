/** Spellings that OpenCL C or the core library could claim, among names made of two or more words. */
const RESERVED = /_t$|^(qb|cl|cles|quibble)_|^(read|write)_(only|write)$|^[a-z0-9]+$/;

/** A label as lower-case words joined by underscores. Nothing else of a document's text reaches code. */
export function slug(label: string): string {
  const words =
    label
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  const name = words
    .filter((word, index) => word !== words[index - 1])
    .join("_")
    .slice(0, 48)
    .replace(/_$/, "");
  return /^[a-z]/.test(name) ? name : `node_${name}`.replace(/_$/, "");
}

/** Issues identifiers that are unique and never a keyword, a built-in or one of `taken`. */
export class Names {
  private readonly taken: Set<string>;
  private readonly counts = new Map<string, number>();

  constructor(
    taken: Iterable<string> = [],
    /** Stands in for every label. */
    private readonly onlyLabel?: string,
  ) {
    this.taken = new Set(taken);
  }

  /** `ending` is added to a name that could not stand alone. */
  issue(label: string, ending = "value"): string {
    const plain = this.onlyLabel ?? slug(label);
    const base = RESERVED.test(plain)
      ? `${plain}_${ending}`.replace(/^(qb|cl|cles|quibble)_/, "my_$&")
      : plain;
    let count = this.counts.get(base) ?? 1;
    const spell = (): string => (count === 1 ? base : `${base}_${count}`);
    while (this.taken.has(spell())) count++;
    this.counts.set(base, count);
    this.taken.add(spell());
    return spell();
  }
}
