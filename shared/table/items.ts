import type { OutputData } from "../protocol/engine";

/** An output's elements, whatever their format. */
export interface Items {
  format: string;
  /** As many as were read back, which may be fewer than the shape holds. */
  count: number;
  componentCount: number;
  component(index: number, component: number): number;
}

const LAYOUTS = {
  srgb8: { array: Uint8Array, componentCount: 4 },
  number: { array: Float32Array, componentCount: 1 },
  integer: { array: Int32Array, componentCount: 1 },
  toggle: { array: Int32Array, componentCount: 1 },
  point: { array: Float32Array, componentCount: 2 },
  vector: { array: Float32Array, componentCount: 3 },
  color: { array: Float32Array, componentCount: 4 },
} as const;

export function readItems({ format, bytes }: OutputData): Items {
  const { array, componentCount } = LAYOUTS[format as keyof typeof LAYOUTS];
  const length = Math.floor(bytes.byteLength / array.BYTES_PER_ELEMENT);
  const values = new array(bytes.buffer as ArrayBuffer, bytes.byteOffset, length);
  return {
    format,
    componentCount,
    count: Math.floor(length / componentCount),
    component: (index, component) => values[index * componentCount + component] ?? Number.NaN,
  };
}
