/** Everything that uses one spelling in a poem. */
interface Spelling {
  /** The declaration that the spelling would mean in the output, at the place being written. */
  nearest: Binding | undefined;
  /** How many declarations and file-scope uses have it. */
  users: number;
}

/** One declaration in the output. Its name is settled only once the whole poem has been expanded. */
export interface Binding {
  name: string;
  /** Absent for something at file scope, and for a label. */
  spelling: Spelling | undefined;
  hidden: Binding | undefined;
  /** The output scope that declares it. */
  scope: Binding[] | undefined;
  /** Its own name would hide, or be hidden by, something else that is needed. */
  clashes: boolean;
  /** It outlives the scope in which it was followed, so any other use of its spelling is a clash. */
  leaks: boolean;
  used: boolean;
  /** For a declaration that only some devices see: the variable that it hides there, whose name it must share. */
  twin: Binding | undefined;
  output: string | undefined;
}

function createBinding(name: string, spelling?: Spelling, scope?: Binding[]): Binding {
  return {
    name,
    spelling,
    hidden: undefined,
    scope,
    clashes: false,
    leaks: false,
    used: false,
    twin: undefined,
    output: undefined,
  };
}

export function fileScopeBinding(name: string): Binding {
  return createBinding(name);
}

/** Issues a poem's identifiers. Each keeps its own name unless C's scoping would then change a meaning. */
export class Namer {
  private readonly spellings = new Map<string, Spelling>();
  private readonly scopes: Binding[][] = [];
  private readonly labels = new Set<string>();
  private readonly suffixes = new Map<string, number>();
  private readonly issued = new Set<string>();

  /** `isWritten` says whether a name occurs anywhere in the program. */
  constructor(private readonly isWritten: (name: string) => boolean) {}

  /** The declarations so far in the innermost scope. */
  get scope(): Binding[] {
    return this.scopes[this.scopes.length - 1] as Binding[];
  }

  open(): void {
    this.scopes.push([]);
  }

  close(): Binding[] {
    const declared = this.scopes.pop() as Binding[];
    for (let i = declared.length - 1; i >= 0; i--) {
      const { spelling, hidden } = declared[i] as Binding;
      if (spelling && spelling.nearest === declared[i]) spelling.nearest = hidden;
    }
    return declared;
  }

  declare(name: string): Binding {
    const spelling = this.spellingOf(name);
    const { scope } = this;
    if (spelling.nearest?.scope === scope) this.displace(spelling);
    const binding = createBinding(name, spelling, scope);
    binding.hidden = spelling.nearest;
    spelling.nearest = binding;
    spelling.users++;
    scope.push(binding);
    return binding;
  }

  /** A variable that the program never wrote, named after one that it did. */
  temporary(name: string): Binding {
    return { ...createBinding(name), clashes: true };
  }

  label(name: string, isGenerated: boolean): Binding {
    const clashes = this.labels.has(name) || (isGenerated && this.isWritten(name));
    this.labels.add(name);
    return { ...createBinding(name), clashes };
  }

  /** Notes that `binding` is meant here, so that whatever hides it must give up its name. */
  use(binding: Binding): void {
    binding.used = true;
    const { spelling } = binding;
    if (binding.clashes || binding.leaks) return;
    if (!spelling) this.useFileScope(binding.name);
    else while (spelling.nearest && spelling.nearest !== binding) this.displace(spelling);
  }

  useFileScope(name: string): void {
    const spelling = this.spellingOf(name);
    spelling.users++;
    while (spelling.nearest) this.displace(spelling);
  }

  /** The binding's name in the output. Only to be asked once the poem is complete. */
  nameOf(binding: Binding): string {
    if (binding.twin) return this.nameOf(binding.twin);
    const clashes = binding.clashes || (binding.leaks && (binding.spelling?.users ?? 0) > 1);
    if (binding.output === undefined) {
      // A tag is followed as `struct name`, to keep it apart from variables.
      const name = binding.name.startsWith("struct ") ? binding.name.slice("struct ".length) : binding.name;
      binding.output = clashes ? this.fresh(name) : name;
    }
    return binding.output;
  }

  private spellingOf(name: string): Spelling {
    let spelling = this.spellings.get(name);
    if (!spelling) {
      spelling = { nearest: undefined, users: 0 };
      this.spellings.set(name, spelling);
    }
    return spelling;
  }

  private displace(spelling: Spelling): void {
    const nearest = spelling.nearest as Binding;
    nearest.clashes = true;
    spelling.nearest = nearest.hidden;
  }

  private fresh(base: string): string {
    for (let suffix = this.suffixes.get(base) ?? 2; ; suffix++) {
      const name = `${base}_${suffix}`;
      if (this.isWritten(name) || this.issued.has(name) || this.spellings.has(name)) continue;
      this.suffixes.set(base, suffix + 1);
      this.issued.add(name);
      return name;
    }
  }
}
