/**
 * Random programs whose few names clash all the time, and a model that runs them straight from the
 * language's rules, sharing nothing with the compiler.
 */
import * as fc from "fast-check";

interface Name {
  text: string;
}
/** `name`, or with `plus`, `name + plus`; with no name, the number alone. */
interface Expression {
  name?: Name;
  plus?: number;
}
type Statement =
  | { kind: "declare" | "assign"; name: Name; value: Expression }
  | { kind: "record"; value: Expression }
  | { kind: "braces"; body: Statement[] }
  | { kind: "call"; callee: number; values: Expression[]; body: Statement[] }
  | { kind: "split" };
interface Definition {
  isStanza: boolean;
  parameters: Name[];
  body: Statement[];
}
/** Each definition calls only earlier ones. The last is the poem. */
export type RandomProgram = Definition[];

const MAX_STEPS = 300;
const FILE_SCOPE_NAME = "g";
const FILE_SCOPE_VALUE = 77;
export const PRELUDE = `__constant uint ${FILE_SCOPE_NAME} = ${FILE_SCOPE_VALUE};\n`;

const oneOf = <T>(...values: T[]) => fc.noBias(fc.constantFrom(...values));
const name = oneOf("a", "a", "b", "b", "c", "_u", "_u", "_v", FILE_SCOPE_NAME).map(
  (text): Name => ({ text }),
);
const expression = fc.record({ name, plus: fc.integer({ min: 1, max: 99 }) }, { requiredKeys: ["name"] });

function statements(depth: number): fc.Arbitrary<Statement[]> {
  const body = depth > 0 ? statements(depth - 1) : fc.constant([]);
  const statement: fc.Arbitrary<Statement> = fc.oneof(
    fc.record({ kind: oneOf("declare" as const, "assign" as const), name, value: expression }),
    fc.record({ kind: fc.constant("declare" as const), name, value: fc.record({ plus: fc.nat(999) }) }),
    fc.record({ kind: fc.constant("record" as const), value: expression }),
    fc.record({ kind: fc.constant("braces" as const), body }),
    {
      weight: 2,
      arbitrary: fc.record({
        kind: fc.constant("call" as const),
        callee: fc.nat(9),
        values: fc.tuple(expression, expression),
        body,
      }),
    },
    fc.record({ kind: fc.constant("split" as const) }),
  );
  return fc.noBias(fc.array(statement, { minLength: 2, maxLength: 5 }));
}

/** Drops what C or the language forbids outright, whatever the names mean. */
function tidy(
  body: Statement[],
  program: RandomProgram,
  index: number,
  declared = new Set<string>(),
): Statement[] {
  return body.flatMap((statement): Statement[] => {
    if (statement.kind === "split") return program[index]!.isStanza ? [statement] : [];
    if (statement.kind === "braces") return [{ ...statement, body: tidy(statement.body, program, index) }];
    if (statement.kind === "call") {
      if (index === 0) return [];
      const callee = statement.callee % index;
      const { parameters, isStanza } = program[callee]!;
      const values = statement.values.slice(0, parameters.length);
      return [{ kind: "call", callee, values, body: isStanza ? tidy(statement.body, program, index) : [] }];
    }
    if (statement.kind !== "declare") return [statement];
    if (declared.has(statement.name.text) || statement.value.name?.text === statement.name.text) return [];
    declared.add(statement.name.text);
    return [statement];
  });
}

const definition = fc.record({
  isStanza: oneOf(true, true, false),
  parameters: fc.uniqueArray(name, { maxLength: 2, selector: ({ text }) => text }),
  body: statements(2),
});

export const randomProgram: fc.Arbitrary<RandomProgram> = fc
  .tuple(definition, definition, definition, statements(2))
  .map(([first, second, third, body]) => {
    const declarations = ["a", "_u", "b"].map(
      (text, plus): Statement => ({ kind: "declare", name: { text }, value: { plus } }),
    );
    const program = [
      first,
      second,
      third,
      { isStanza: false, parameters: [], body: [...declarations, { kind: "braces" as const, body }] },
    ];
    return program.map((each, i) => ({
      ...each,
      body: tidy(each.body, program, i, new Set(each.parameters.map(({ text }) => text))),
    }));
  });

/** The program as the poem `run<slot>`, which mixes what it records into `out[slot]`. */
export function print(program: RandomProgram, slot: number, spell = (each: Name) => each.text): string {
  const value = ({ name, plus }: Expression) =>
    [name && spell(name), plus].filter((part) => part !== undefined).join(" + ");
  const block = (body: Statement[]): string => `{ ${body.map(line).join(" ")} }`;
  const line = (statement: Statement): string => {
    if (statement.kind === "split") return "__split_stanza();";
    if (statement.kind === "braces") return block(statement.body);
    if (statement.kind === "record") return `out[${slot}] = out[${slot}] * 31 + ${value(statement.value)};`;
    if (statement.kind !== "call")
      return `${statement.kind === "declare" ? "uint " : ""}${spell(statement.name)} = ${value(statement.value)};`;
    const call = `d${slot}_${statement.callee}(${statement.values.map(value).join(", ")})`;
    return program[statement.callee]!.isStanza ? `@SCALL ${call}${block(statement.body)}` : `@VCALL ${call};`;
  };
  return program
    .map(({ isStanza, parameters, body }, i) => {
      if (i === program.length - 1) return `__poem run${slot}(__global uint *out)${block(body)}\n`;
      return `${isStanza ? "__stanza" : "__verse"} d${slot}_${i}(${parameters.map((each) => `uint ${spell(each)}`).join(", ")})${block(body)}`;
    })
    .join("\n");
}

interface Cell {
  value: number;
  isConstant?: boolean;
}
interface Entry {
  declaration: Name;
  cell: Cell;
}
/** One pair of braces at run time, within the text of one definition. */
interface Braces {
  names: Map<string, Entry>;
  outer?: Braces;
  /** For a block: the split that is running it. */
  lender?: Braces;
  /** The outermost braces of the block, as last run by a split here. */
  supplier?: Braces;
  call?: { at: Braces; block: Statement[] };
}

function outwards(braces: Braces): Braces[] {
  return braces.outer ? [braces, ...outwards(braces.outer)] : [braces];
}

const first = <T>(list: Braces[], find: (braces: Braces) => T | undefined) => list.map(find).find(Boolean);
const own = (at: Braces, text: string) => first(outwards(at), ({ names }) => names.get(text));
const lent = (at: Braces, text: string) => first(outwards(at), ({ lender }) => lender && lends(lender, text));

function lends(at: Braces, text: string): Entry | undefined {
  if (!text.startsWith("_")) return own(at, text) ?? lent(at, text);
  return first(outwards(at), ({ names, lender }) => names.get(text) ?? (lender && lends(lender, text)));
}

const GLOBAL: Entry = {
  declaration: { text: FILE_SCOPE_NAME },
  cell: { value: FILE_SCOPE_VALUE, isConstant: true },
};

function resolve(at: Braces, text: string): Entry | undefined {
  if (text === FILE_SCOPE_NAME) return own(at, text) ?? GLOBAL;
  const supplied = () => first(outwards(at), ({ supplier }) => supplier?.names.get(text));
  return lends(at, text) ?? (at.call && resolve(at.call.at, text)) ?? supplied();
}

export interface Outcome {
  /** What the poem leaves in its slot of `out`; nothing if a name has no declaration. */
  result?: number;
  /** It assigns to a constant, which is for the driver to refuse. */
  isIllTyped: boolean;
  /** Its calls multiply so much that it was not run to its end. */
  isTooLong: boolean;
  /** For each use or declaration of a variable that only its own definition sees: its declaration. */
  privates: Map<Name, Name>;
}

export function runModel(program: RandomProgram): Outcome {
  const outcome: Outcome = { result: 0, isIllTyped: false, isTooLong: false, privates: new Map() };
  let steps = 0;
  const shared = new Set<Name>();
  const hasSplit = (body: Statement[]): boolean =>
    body.some((each) => each.kind === "split" || ("body" in each && hasSplit(each.body)));

  function cellOf(at: Braces, name: Name): Cell {
    const entry = resolve(at, name.text);
    if (!entry) outcome.result = undefined;
    else if (entry === own(at, name.text)) outcome.privates.set(name, entry.declaration);
    else shared.add(entry.declaration);
    return entry?.cell ?? { value: 0 };
  }
  const evaluate = (at: Braces, { name, plus = 0 }: Expression) => (name ? cellOf(at, name).value : 0) + plus;

  function call(at: Braces, { callee, values, body }: Statement & { kind: "call" }): void {
    const { parameters, isStanza, body: text } = program[callee]!;
    const inside: Braces = { names: new Map(), call: { at, block: body } };
    const cells = values.map((value, i): Cell | undefined => {
      const earlier = parameters.slice(0, i).some((each) => each.text === value.name?.text);
      if (earlier && !resolve(at, value.name!.text)) return undefined;
      if (value.plus !== undefined || value.name?.text !== parameters[i]!.text)
        return { value: evaluate(at, value) };
      shared.add(resolve(at, value.name.text)?.declaration ?? value.name);
      return cellOf(at, value.name);
    });
    for (const [i, declaration] of parameters.entries()) {
      const cell = cells[i] ?? { value: cells[0]!.value + (values[i]!.plus ?? 0) };
      inside.names.set(declaration.text, { declaration, cell });
    }
    run(inside, isStanza && !hasSplit(text) ? [...text, { kind: "split" }] : text);
  }

  function run(at: Braces, body: Statement[]): void {
    for (const statement of body) {
      outcome.isTooLong = ++steps > MAX_STEPS;
      if (outcome.isTooLong) return;
      if (statement.kind === "braces") run({ names: new Map(), outer: at, call: at.call }, statement.body);
      else if (statement.kind === "call") call(at, statement);
      else if (statement.kind === "split") {
        const caller = at.call!.at;
        const block = { names: new Map(), outer: caller, lender: at, call: caller.call };
        run(block, at.call!.block);
        at.supplier = block;
      } else if (statement.kind === "record") {
        const value = evaluate(at, statement.value);
        if (outcome.result !== undefined) outcome.result = (outcome.result * 31 + value) % 2 ** 32;
      } else if (statement.kind === "assign") {
        const cell = cellOf(at, statement.name);
        const value = evaluate(at, statement.value);
        if (cell.isConstant) outcome.isIllTyped = true;
        else cell.value = value;
      } else {
        const cell = { value: evaluate(at, statement.value) };
        at.names.set(statement.name.text, { declaration: statement.name, cell });
        outcome.privates.set(statement.name, statement.name);
      }
    }
  }

  run({ names: new Map() }, program.at(-1)!.body);
  // A parameter's name is part of its definition's interface.
  for (const parameter of program.flatMap(({ parameters }) => parameters)) shared.add(parameter);
  for (const [use, declaration] of outcome.privates)
    if (shared.has(declaration)) outcome.privates.delete(use);
  return outcome;
}
