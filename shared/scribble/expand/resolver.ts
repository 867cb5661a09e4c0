import { LIMITS } from "../limits";
import { TOO_MANY_STEPS } from "../parse/parser";
import type { FileName, Reference, Scope, Site } from "../parse/syntax";
import type { Reporter } from "../reporter";
import { lastAtMost } from "../source";
import type { Frame } from "./frame";
import { type Binding, fileScopeBinding } from "./namer";

/** The four steps by which a name finds its declaration: own, lent, free and supplied. */
export class Resolver {
  private reference!: Reference;
  /** Declarations passed over on the way because the assumed device does not see them. */
  private passed: Binding[] | undefined;
  private steps = 0;

  constructor(
    private readonly fileNames: ReadonlyMap<string, FileName>,
    private readonly reporter: Reporter,
  ) {}

  resolve(frame: Frame, reference: Reference): Binding | undefined {
    this.reference = reference;
    const found = this.search(frame, reference.site, false);
    const { passed } = this;
    if (!passed) return found;
    this.passed = undefined;
    // Which of them is meant depends on the device, so all must be spelled alike.
    const meant = found ?? (passed.pop() as Binding);
    for (const binding of passed) if (binding !== meant && meant.twin === undefined) binding.twin = meant;
    return meant;
  }

  isFunction(name: string): boolean {
    return this.fileNames.get(name)?.kind === "function";
  }

  /** Every name that could have been meant, for suggestions. */
  candidates(start: Frame, site: Site): Set<string> {
    const names = new Set<string>();
    const add = (frame: Frame, { scope: innermost, variables }: Site): void => {
      for (let scope = innermost; scope; scope = scope.parent) {
        for (const variable of scope.names?.values() ?? [])
          if (variable.slot < variables) names.add(variable.name);
        const lender = frame.lenders?.[scope.blockDepth];
        if (lender) add(lender.frame, lender.site);
      }
    };
    add(start, site);
    for (let frame = start; frame.caller && frame.chain; frame = frame.caller)
      add(frame.caller, frame.chain.call.site);
    for (const [name, { kind }] of this.fileNames) if (kind !== "function") names.add(name);
    return names;
  }

  private search(frame: Frame, site: Site, isCaller: boolean): Binding | undefined {
    const { name } = this.reference;
    const near = name.startsWith("_")
      ? (this.ownOrLent(frame, site) ?? this.atFileScope())
      : (this.own(frame, site) ?? this.atFileScope() ?? this.lent(frame, site));
    if (near || !frame.caller || !frame.chain) return near;
    const remembered = frame.free?.get(name);
    if (remembered) return remembered;
    const free = this.search(frame.caller, frame.chain.call.site, true);
    // Without this, names at the end of a long chain of calls would each climb all of it.
    if (free && isCaller && !this.passed && !this.reference.dormant) {
      frame.free ??= new Map();
      frame.free.set(name, free);
    }
    return free ?? this.supplied(frame, site);
  }

  /** A function's name can only be called, so it does not stand in the way of a variable's. */
  private atFileScope(): Binding | undefined {
    const { name } = this.reference;
    const kind = this.fileNames.get(name)?.kind;
    return kind && kind !== "function" ? fileScopeBinding(name) : undefined;
  }

  private inScope(frame: Frame, scope: Scope, site: Site): Binding | undefined {
    if (++this.steps > LIMITS.lookupSteps)
      this.reporter.limit("lookupSteps", this.reference.token, TOO_MANY_STEPS);
    const variable = scope.names?.get(this.reference.name);
    if (!variable || variable.slot >= site.variables) return undefined;
    const binding = frame.variables[variable.slot];
    if (!binding || !variable.dormant || (this.reference.dormant && this.reference.site === site))
      return binding;
    this.passed ??= [];
    this.passed.push(binding);
    return undefined;
  }

  private own(frame: Frame, site: Site): Binding | undefined {
    for (let { scope } = site; scope; scope = scope.parent) {
      const found = this.inScope(frame, scope, site);
      if (found) return found;
    }
    return undefined;
  }

  private lentTo(frame: Frame, block: Scope): Binding | undefined {
    const lender = block.blockDepth < 0 ? undefined : frame.lenders?.[block.blockDepth];
    return lender && this.ownOrLent(lender.frame, lender.site);
  }

  private lent(frame: Frame, site: Site): Binding | undefined {
    for (let scope = frame.lenders && site.scope; scope; scope = scope.parent) {
      const found = this.lentTo(frame, scope);
      if (found) return found;
    }
    return undefined;
  }

  /** Steps 1 and 2 short of file scope, which is also what a stanza lends at a split. */
  private ownOrLent(frame: Frame, site: Site): Binding | undefined {
    if (!this.reference.name.startsWith("_")) return this.own(frame, site) ?? this.lent(frame, site);
    for (let { scope } = site; scope; scope = scope.parent) {
      const found = this.inScope(frame, scope, site) ?? this.lentTo(frame, scope);
      if (found) return found;
    }
    return undefined;
  }

  private supplied(frame: Frame, site: Site): Binding | undefined {
    const { name } = this.reference;
    if (!frame.chain?.call.block?.scope.names?.has(name)) return undefined;
    for (let { scope } = site; scope; scope = scope.parent) {
      const slots = scope.splits ?? [];
      const run = frame.runs?.[slots[lastAtMost(slots, site.splits - 1)] ?? -1];
      if (!run) continue;
      run.open();
      this.steps += run.declared.length;
      return run.declared.find((binding) => binding.name === name);
    }
    return undefined;
  }
}
