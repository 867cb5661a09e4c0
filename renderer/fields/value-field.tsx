import clsx from "clsx";
import { Dices, FolderOpen } from "lucide-react";
import { basename } from "pathe";
import type { ReactNode } from "react";
import type { Value } from "#shared/graph/schema";
import { socketValue } from "#shared/graph/socket-types";
import { parseFormula } from "#shared/library/formula";
import { toHex } from "./color";
import { ColorPicker } from "./color-picker";
import { CurveEditor, CurvePreview } from "./curve-editor";
import { DraftInput } from "./draft-input";
import { FieldPopover } from "./field-popover";
import type { FieldProps } from "./field-props";
import { NumberField } from "./number-field";
import { RampEditor, RampPreview } from "./ramp-editor";
import "./fields.css";

export interface ValueFieldProps extends FieldProps<Value> {
  /** Shows the socket's name in the field's one row, as on a node. */
  labelled?: boolean;
  /** For a `file`: asks the user for one and stores its path. */
  onPickFile?: () => void;
}

const SEED_COUNT = 100_000;

function formulaMistake(text: string): string | undefined {
  const parsed = parseFormula(text);
  return "error" in parsed ? parsed.error : undefined;
}

function NumberControl(props: FieldProps<number> & { caption?: string }): ReactNode {
  const { socket, value, onChange } = props;
  if (socket.options) {
    return (
      <select
        className="field-menu"
        aria-label={socket.label}
        value={value}
        onChange={(event) => onChange(Number(event.target.value))}
      >
        {socket.options.map((option, index) => (
          <option key={option} value={index}>
            {option}
          </option>
        ))}
      </select>
    );
  }
  const roll = (): void => onChange((value + 1 + Math.floor(Math.random() * (SEED_COUNT - 1))) % SEED_COUNT);
  return (
    <>
      <NumberField {...props} />
      {socket.seed && (
        <button
          type="button"
          className="field-button"
          aria-label={`Roll ${socket.label}`}
          title="Try another"
          onClick={roll}
        >
          <Dices size={14} />
        </button>
      )}
    </>
  );
}

function ListControl(props: FieldProps<number[]>): ReactNode {
  const { socket, value, onChange } = props;
  switch (socket.type) {
    case "color":
      return (
        <FieldPopover
          label={socket.label}
          preview={<span className="field-swatch" style={{ background: toHex(value) }} />}
        >
          <ColorPicker {...props} />
        </FieldPopover>
      );
    case "ramp":
      return (
        <FieldPopover label={socket.label} preview={<RampPreview value={value} />}>
          <RampEditor {...props} />
        </FieldPopover>
      );
    case "curve":
      return (
        <FieldPopover label={socket.label} preview={<CurvePreview value={value} />}>
          <CurveEditor {...props} />
        </FieldPopover>
      );
    default:
      return ["x", "y", "z"]
        .slice(0, value.length)
        .map((axis, index) => (
          <NumberField
            {...props}
            key={axis}
            socket={{ ...socket, label: `${socket.label} ${axis}` }}
            value={value[index] ?? 0}
            onChange={(component) => onChange(value.with(index, component))}
          />
        ));
  }
}

function Control({ labelled, onPickFile, ...props }: ValueFieldProps): ReactNode {
  const { socket, value, onChange } = props;
  if (Array.isArray(value)) return <ListControl {...props} value={value} />;
  if (typeof value === "number")
    return <NumberControl {...props} value={value} caption={labelled ? socket.label : undefined} />;
  if (typeof value === "boolean") {
    return (
      <button
        type="button"
        role="switch"
        className="field-switch"
        aria-label={socket.label}
        aria-checked={value}
        onClick={() => onChange(!value)}
      />
    );
  }
  if (socket.type === "file") {
    return (
      <button
        type="button"
        className="field-file"
        aria-label={`${socket.label}: ${value || "choose"}`}
        onClick={onPickFile}
      >
        <FolderOpen size={13} />
        <span>{basename(value) || "Choose…"}</span>
      </button>
    );
  }
  const isFormula = socket.key === "formula";
  return (
    <DraftInput
      className={clsx(isFormula && "field-code")}
      aria-label={socket.label}
      text={value}
      findMistake={isFormula ? formulaMistake : undefined}
      onCommit={onChange}
    />
  );
}

/** The editor for any socket's value, one row high. Larger editors open beside it. */
export function ValueField(props: ValueFieldProps): ReactNode {
  const { socket, labelled } = props;
  const value = socketValue(socket, props.value);
  const namesItself = (typeof value === "number" && !socket.options) || socket.key === "formula";
  return (
    <div className="field" data-type={socket.type}>
      {labelled && !namesItself && <span className="field-label">{socket.label}</span>}
      <Control {...props} value={value} />
    </div>
  );
}
