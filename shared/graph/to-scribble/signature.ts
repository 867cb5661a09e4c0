import { byteLengthOf, C_TYPES } from "../../library/c-types";
import type { Expression } from "../../plan/expression";
import type { KernelArgument, ScalarType } from "../../plan/types";
import type { HostValue } from "../flat/host-values";
import { isValueType } from "../socket-types";
import type { BodyLine } from "./body";
import { construct, floatLiteral, isWhole } from "./literals";
import type { Names } from "./names";

const VALUES = "live_values";

type Word = { type: ScalarType; value: Expression };

/** A poem's parameters, with the arguments that a launch gives them. */
export class Signature {
  /** The declarations that open the poem's body. */
  readonly prologue: BodyLine[] = [];
  private readonly buffers = new Map<string, { name: string; cType: string; written: boolean }>();
  private readonly others: { text: string; argument: KernelArgument }[] = [];
  private readonly words: Word[] = [];
  private readonly known = new Map<string, string>();

  constructor(
    private readonly names: Names,
    /** Writes numbers as literals, and gives anything else a parameter of its own. */
    private readonly bake: boolean,
  ) {}

  private once(key: string, make: () => string): string {
    return this.known.getOrInsertComputed(key, make);
  }

  buffer(buffer: string, label: string, cType: string, written: boolean): string {
    const entry = this.buffers.get(buffer) ?? { name: this.names.issue(label, "buffer"), cType, written };
    entry.written ||= written;
    this.buffers.set(buffer, entry);
    return entry.cType === cType ? entry.name : `(__global ${cType} *)${entry.name}`;
  }

  size(size: Expression, label: string): string {
    if (typeof size === "number") return String(size);
    return this.once(`size ${JSON.stringify(size)}`, () => {
      const name = this.names.issue(label);
      this.others.push({ text: `int ${name}`, argument: { kind: "value", type: "int", components: [size] } });
      return name;
    });
  }

  /** OpenCL allows local memory only at a kernel's outermost level. There is little, so nodes share it by name. */
  localArray(label: string, cType: string, length: number, node: string): string {
    return this.once(`local ${label} ${cType} ${length}`, () => {
      const name = this.names.issue(`shared ${label}`);
      this.declare(`__local ${cType} ${name}[${length}];`, node);
      return name;
    });
  }

  private declare(text: string, node: string): void {
    this.prologue.push({ text: `    ${text}`, node });
  }

  private word(type: ScalarType, value: Expression): string {
    const text = `${VALUES}[${this.words.push({ type, value }) - 1}]`;
    return type === "int" ? `as_int(${text})` : text;
  }

  /** A value, or for a type that no wire carries, a pointer to its numbers. */
  value({ key, label, type, components }: HostValue, node: string): string {
    return this.once(`value ${key}`, () => {
      const scalar = isWhole(type) ? "int" : "float";
      const numbers = components.filter((component) => typeof component === "number");
      const isLiteral = numbers.length === components.length;
      const literals = numbers.map(scalar === "int" ? String : floatLiteral);
      if (isValueType(type) && isLiteral) return construct(type, literals);

      const name = this.names.issue(label);
      if (isValueType(type) && this.bake) {
        const argument: KernelArgument = {
          kind: "value",
          type: scalar,
          components,
          byteLength: byteLengthOf(type),
        };
        this.others.push({ text: `${C_TYPES[type]} ${name}`, argument });
      } else if (isValueType(type)) {
        const parts = components.map((component) => this.word(scalar, component));
        this.declare(
          `const ${C_TYPES[type]} ${name} = ${parts.length > 1 ? `{${parts.join(", ")}}` : parts[0]};`,
          node,
        );
      } else if (isLiteral) this.declare(`__constant float ${name}[] = {${literals.join(", ")}};`, node);
      else if (this.bake) {
        const words = components.map((value): Word => ({ type: scalar, value }));
        this.others.push({ text: `__constant float *${name}`, argument: { kind: "values", words } });
      } else {
        this.declare(`__constant float *${name} = ${VALUES} + ${this.words.length};`, node);
        for (const component of components) this.word(scalar, component);
      }
      return name;
    });
  }

  finish(): { parameters: string[]; arguments: KernelArgument[]; reads: string[]; writes: string[] } {
    const buffers = [...this.buffers];
    const all = [
      ...buffers.map(([buffer, { name, cType, written }]) => ({
        text: `__global ${written ? "" : "const "}${cType} *restrict ${name}`,
        argument: { kind: "buffer", buffer } as const,
      })),
      ...this.others,
    ];
    if (this.words.length > 0)
      all.push({
        text: `__constant float *restrict ${VALUES}`,
        argument: { kind: "values", words: this.words },
      });
    const named = (wanted: boolean): string[] =>
      buffers.filter(([, { written }]) => written === wanted).map(([buffer]) => buffer);
    return {
      parameters: all.map(({ text }) => text),
      arguments: all.map(({ argument }) => argument),
      reads: named(false),
      writes: named(true),
    };
  }
}

/** The names that a signature uses without asking. */
export const SIGNATURE_NAMES = [VALUES];
