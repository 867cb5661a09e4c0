import type { OutputData } from "#shared/protocol/engine";

export type Symptom = "black" | "transparent" | "uniform" | "not-a-number";

function pictureSymptom({ bytes }: OutputData): Symptom | undefined {
  const [red, green, blue] = bytes;
  let [isUniform, isBlack, isClear] = [true, true, true];
  for (let at = 0; at < bytes.length && (isUniform || isBlack || isClear); at += 4) {
    const alpha = bytes[at + 3];
    isUniform &&=
      bytes[at] === red && bytes[at + 1] === green && bytes[at + 2] === blue && alpha === bytes[3];
    isBlack &&= alpha === 255 && !bytes[at] && !bytes[at + 1] && !bytes[at + 2];
    isClear &&= alpha === 0;
  }
  return isClear ? "transparent" : isBlack ? "black" : isUniform ? "uniform" : undefined;
}

function hasBadNumber({ format, bytes }: OutputData): boolean {
  if (["srgb8", "integer", "toggle"].includes(format)) return false;
  return !new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2).every(Number.isFinite);
}

/** What looks wrong with a run's results, if anything does. */
export function symptomOf(view: OutputData | undefined, outputs: readonly OutputData[]): Symptom | undefined {
  if ([...(view ? [view] : []), ...outputs].some(hasBadNumber)) return "not-a-number";
  return view?.format === "srgb8" && view.bytes.length > 4 ? pictureSymptom(view) : undefined;
}
