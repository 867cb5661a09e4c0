import { execFileSync } from "node:child_process";
import type { BranchSketch } from "../../assets/scribbles/flames/testing/sketch-flame";

export interface Flam3Job {
  width: number;
  height: number;
  /** Points for each pixel. */
  quality: number;
  supersample: number;
  threadCount: number;
}

/** A branch whose Affine has a size, a turn and an offset, and whose variation flam3 knows by `name`. */
export interface PeerBranch extends BranchSketch {
  name: string;
  affine: { size: number; turn: number; offset: [number, number] };
}

function xform({ weight, tint, name, affine: { size, turn, offset } }: PeerBranch): string {
  const [cosine = 0, sine = 0] = [Math.cos, Math.sin].map((wave) => size * wave((turn * Math.PI) / 180));
  const coefs = [cosine, sine, -sine, cosine, ...offset].join(" ");
  return `<xform weight="${weight}" color="${tint}" color_speed="0.5" ${name}="1" coefs="${coefs}"/>`;
}

/** Renders with flam3's density estimation and motion blur off. Gives its RGB pixels and how long it took. */
export function renderWithFlam3(
  branches: readonly PeerBranch[],
  { width, height, quality, supersample, threadCount }: Flam3Job,
): { pixels: Uint8Array; ms: number } {
  const colors = Array.from(
    { length: 256 },
    (_, index) => `<color index="${index}" rgb="255 255 ${index}"/>`,
  );
  const genome = `<flame size="${width} ${height}" center="0 0" scale="${width / 4}" quality="${quality}"
    supersample="${supersample}" filter="0.5" filter_shape="box" estimator_radius="0" passes="1" temporal_samples="1"
    brightness="4" gamma="2.2" background="0 0 0">${[...branches.map(xform), ...colors].join("\n")}</flame>`;
  const env = { ...process.env, nthreads: `${threadCount}`, format: "ppm", out: "/dev/stdout", verbose: "0" };
  const start = performance.now();
  const file = execFileSync("sh", ["-c", "flam3-render | cat"], { input: genome, env, maxBuffer: 2 ** 28 });
  return { pixels: file.subarray(-3 * width * height), ms: performance.now() - start };
}
