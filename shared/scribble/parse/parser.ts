import { LIMITS } from "../limits";
import type { Extension, Extensions } from "../preprocess/extensions";
import type { Preprocessed } from "../preprocess/preprocess";
import { describe, note, type Reporter } from "../reporter";
import type { Token } from "../token";
import type { DataType } from "../types";
import type { DefinitionKind } from "../words";
import { followDormant } from "./dormant";
import type {
  Definition,
  FileName,
  Fragment,
  Jumps,
  Label,
  Mark,
  QualifiedType,
  Reference,
  Scope,
  Site,
  Variable,
} from "./syntax";

export const NO_JUMPS: Jumps = { canBreak: false, canContinue: false };
export const EXTERNAL: Mark = { kind: "external" };

/** The definition being read. In plain C there is none, and nothing is marked. */
export interface OpenDefinition {
  definition: Definition;
  fragment: Fragment;
  blockDepth: number;
  labels: Map<string, Label>;
  gotos: Token[];
}

/** The parser's place in the tokens and in the scopes. The grammar is in the modules beside this one. */
export class Parser {
  readonly all: Token[];
  readonly fileNames = new Map<string, FileName>();
  readonly definitions: Record<DefinitionKind, Map<string, Definition>> = {
    verse: new Map(),
    stanza: new Map(),
    poem: new Map(),
  };
  /** Structs that have been named but not yet defined. */
  readonly incomplete = new Set<DataType>();
  /** Reserved words that were used as names, whose later uses need no more errors. */
  readonly misusedWords = new Set<string>();
  tokens: readonly Token[];
  at = 0;
  token: Token;
  site: Site = { scope: undefined, variables: 0, splits: 0 };
  open: OpenDefinition | undefined;
  jumps = NO_JUMPS;
  /** The indentation of the statement being read, within its body or block. */
  level = 0;
  private readonly extensions: Extensions;
  private readonly tied = new Map<string, { extension: Extension; token: Token }>();
  private depth = 0;
  private steps = 0;

  constructor(
    source: Preprocessed,
    readonly reporter: Reporter,
  ) {
    this.all = source.all;
    this.extensions = source.extensions;
    this.tokens = source.parsed;
    this.token = this.tokens[0] as Token;
  }

  get previous(): Token {
    return this.tokens[this.at - 1] ?? this.token;
  }

  /** Whether the tokens are a branch that the assumed device skips. */
  get isDormant(): boolean {
    return this.reporter.muted;
  }

  peek(ahead = 1): Token {
    return this.tokens[this.at + ahead] ?? (this.tokens.at(-1) as Token);
  }

  moveTo(at: number): void {
    this.at = at;
    this.token = this.tokens[at] as Token;
  }

  /** Gives the current token and moves past it, unless it is the end. */
  advance(): Token {
    const { token } = this;
    if (token.dormant) followDormant(this, token);
    if (token.kind !== "end") this.token = this.tokens[++this.at] as Token;
    return token;
  }

  is(text: string): boolean {
    return this.token.text === text;
  }

  accept(text: string): boolean {
    if (this.token.text !== text) return false;
    this.advance();
    return true;
  }

  /** Reports what is missing just after the previous token, where the fix goes. */
  expected(what: string, hint?: string): void {
    const last = this.previous.expansion?.use.written.at(-1) ?? this.previous;
    const span = { file: last.file, start: last.end, end: last.end };
    const found = this.token.kind === "end" ? "at" : "before";
    this.reporter.error("syntax", span, `expected ${what} ${found} ${describe(this.token)}`, { hint });
  }

  /** Guards recursion; pair with `ascend`. */
  descend(): void {
    if (++this.depth > LIMITS.nesting)
      this.reporter.limit("nesting", this.token, "the code nests more than # deep");
  }

  ascend(): void {
    this.depth--;
  }

  mark(token: Token, mark: Mark): void {
    if (this.open) token.mark = mark;
  }

  /** Marks a token that expansion replaces, which cannot be done inside an unexpanded macro. */
  replace(token: Token, mark: Mark): void {
    token.mark = mark;
    if (token.expansion) token.expansion.use.mustExpand = true;
  }

  pushScope(blockDepth = -1): Scope {
    const { scope: parent, variables, splits } = this.site;
    const scope = { parent, names: undefined, splits: undefined, blockDepth };
    this.site = { scope, variables, splits };
    return scope;
  }

  /** Leaves the scope that `opener` began, which ends with the previous token. */
  popScope(opener?: Token): void {
    const { scope, variables, splits } = this.site;
    if (opener && scope?.names) this.mark(opener, { kind: "scope", end: this.previous.index + 1 });
    this.site = { scope: scope?.parent, variables, splits };
  }

  local(name: string): Variable | undefined {
    for (let { scope } = this.site; scope; scope = scope.parent) {
      if (++this.steps > LIMITS.lookupSteps) this.reporter.limit("lookupSteps", this.token, TOO_MANY_STEPS);
      const variable = scope.names?.get(name);
      if (variable) return variable;
    }
    return undefined;
  }

  /** The type that a typedef name or a tag stands for here. */
  typeNamed(name: string): QualifiedType | undefined {
    return (this.local(name) ?? this.fileNames.get(name))?.meaning;
  }

  declare(token: Token, name: string, details: Omit<FileName, "token">): void {
    if (this.site.scope) this.declareLocal(token, name, details.meaning);
    else {
      this.fileNames.set(name, { ...details, token });
      const extension = details.kind !== "value" && this.extensions.owner.at(token.index);
      if (extension) this.tied.set(name, { extension, token });
    }
  }

  declareLocal(token: Token, name: string, meaning?: QualifiedType): Variable {
    const { scope, variables, splits } = this.site as Site & { scope: Scope };
    scope.names ??= new Map();
    const dormant = this.isDormant;
    let variable = scope.names.get(name);
    if (!variable) {
      variable = { kind: "variable", name, token, slot: variables, meaning, dormant };
      scope.names.set(name, variable);
      this.site = { scope, variables: variables + 1, splits };
    } else if (variable.dormant && !dormant) {
      // Each branch of a conditional may declare the name in its own way.
      Object.assign(variable, { token, meaning, dormant });
    } else if (this.open && !meaning) {
      const notes = [note("it was first declared here", variable.token)];
      this.reporter.error("redeclaration", token, `"${name}" is already declared in this scope`, { notes });
    }
    this.mark(token, variable);
    return variable;
  }

  refer(token: Token, lenient = false, name = token.text): Reference {
    const dormant = this.isDormant;
    const reference: Reference = {
      kind: "reference",
      name,
      token,
      site: this.site,
      lenient: lenient || dormant,
      dormant,
    };
    this.mark(token, reference);
    if (this.tied.size > 0 && this.fileNames.get(name)?.kind === "type" && !this.local(name))
      this.checkTie(token, name);
    return reference;
  }

  referToFunction(token: Token): void {
    this.mark(token, EXTERNAL);
    if (this.tied.size > 0) this.checkTie(token, token.text);
  }

  /** Reports a reserved word that is used as the name of `what`. */
  refuseName(token: Token, what: string): void {
    if (!this.isDormant) this.misusedWords.add(token.text);
    const message = `"${token.text}" is a reserved qualifier and cannot name ${what}`;
    this.reporter.error("qualifier-as-name", token, message, {
      hint: `Choose another name, such as "my_${token.text.replace(/^__/, "")}".`,
    });
  }

  /** Reports a reserved word that follows the declarator of `name`. */
  refuseLateQualifier(token: Token, name: string): void {
    const message = `qualifier "${token.text}" cannot follow the declarator of "${name}"`;
    this.reporter.error("qualifier-after-declarator", token, message, { hint: `Move it before "${name}".` });
  }

  private checkTie(token: Token, name: string): void {
    const tie = this.tied.get(name);
    if (!tie || tie.extension.usable.at(token.index)) return;
    const extension = tie.extension.name;
    // The fault lies where a macro is used, not where it is defined.
    const at = token.expansion?.argument ?? token.expansion?.use.written[0] ?? token;
    this.reporter.error(
      "extension-disabled",
      at,
      `"${name}" needs extension "${extension}", which is disabled here`,
      {
        notes: [note(`"${name}" is declared here`, tie.token)],
        hint: `Add "#pragma OPENCL EXTENSION ${extension} : enable" above this line.`,
      },
    );
  }
}

export const TOO_MANY_STEPS =
  "the program is too large and too deeply nested: looking up its names takes over # steps";
