import { Minus, Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { Stops } from "./use-stops";

export function StopButtons({
  noun,
  add,
  remove,
}: Pick<Stops, "add" | "remove"> & { noun: string }): ReactNode {
  return (
    <>
      <button
        type="button"
        className="field-button"
        aria-label={`Add a ${noun}`}
        title={`Add a ${noun}`}
        disabled={!add}
        onClick={add}
      >
        <Plus size={14} />
      </button>
      <button
        type="button"
        className="field-button"
        aria-label={`Remove this ${noun}`}
        title={`Remove this ${noun}`}
        disabled={!remove}
        onClick={remove}
      >
        <Minus size={14} />
      </button>
    </>
  );
}
