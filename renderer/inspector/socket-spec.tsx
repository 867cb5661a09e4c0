import type { ReactNode } from "react";
import type { SocketSpec, SocketType } from "#shared/graph/schema";
import { Select } from "../ui/inputs";
import { NumberInput } from "../ui/number-input";

const VALUE_TYPE_NAMES = {
  number: "Number",
  integer: "Whole number",
  toggle: "Yes or no",
  point: "Point",
  vector: "3D point",
  color: "Colour",
};

const SETTING_TYPE_NAMES = { ramp: "Colour ramp", curve: "Curve", text: "Text", file: "File" };

export const TYPE_CHOICES = {
  control: { ...VALUE_TYPE_NAMES, ...SETTING_TYPE_NAMES },
  carried: { any: "As wired", ...VALUE_TYPE_NAMES },
  group: { any: "As wired", ...VALUE_TYPE_NAMES, ...SETTING_TYPE_NAMES },
};

export interface SpecProps {
  spec: SocketSpec;
  onChange(patch: Partial<SocketSpec>): void;
}

export function TypeSelect({
  spec,
  choices,
  onChange,
}: SpecProps & { choices: Partial<Record<SocketType, string>> }): ReactNode {
  return (
    <Select
      label={`Type of ${spec.label}`}
      value={spec.type}
      choices={choices}
      onChange={(type) => onChange({ type })}
    />
  );
}

/** The ends of a socket's slider, as rows of a form. Nothing, for a type that has no slider. */
export function RangeRows({ spec, onChange }: SpecProps): ReactNode {
  if (!["number", "integer", "point", "vector"].includes(spec.type) || spec.options) return null;
  const whole = spec.type === "integer";
  return (
    <>
      <span>Range</span>
      <div className="row">
        <NumberInput
          label={`Lowest ${spec.label}`}
          whole={whole}
          value={spec.min}
          onChange={(min) => onChange({ min })}
        />
        to
        <NumberInput
          label={`Highest ${spec.label}`}
          whole={whole}
          value={spec.max}
          onChange={(max) => onChange({ max })}
        />
      </div>
    </>
  );
}
