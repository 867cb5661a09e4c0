import { create } from "zustand";
import type { PreviewRequest } from "#shared/protocol/preview";

export type Probe = NonNullable<PreviewRequest["probe"]>;

/** The output socket that the viewer shows in place of the picture. Its `node` is a path. */
export const useProbe = create<{ probe?: Probe }>(() => ({}));

export function setProbe(probe: Probe | undefined): void {
  const before = useProbe.getState().probe;
  if (probe?.node !== before?.node || probe?.socket !== before?.socket) useProbe.setState({ probe });
}
