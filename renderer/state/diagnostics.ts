import equal from "fast-deep-equal";
import { create } from "zustand";
import type { Diagnostic } from "#shared/scribble/types";
import { pathsAround } from "./node-paths";

interface DiagnosticsState {
  all: readonly Diagnostic[];
  /** By node path. A group node also has those of the nodes inside it. */
  byNode: ReadonlyMap<string, readonly Diagnostic[]>;
}

export const useDiagnostics = create<DiagnosticsState>(() => ({ all: [], byNode: new Map() }));

export function setDiagnostics(all: readonly Diagnostic[]): void {
  if (equal(all, useDiagnostics.getState().all)) return;
  const byNode = new Map<string, Diagnostic[]>();
  for (const diagnostic of all) {
    for (const path of pathsAround(diagnostic.node)) byNode.getOrInsert(path, []).push(diagnostic);
  }
  useDiagnostics.setState({ all, byNode });
}

const NONE: readonly Diagnostic[] = [];

export function useNodeDiagnostics(path: string): readonly Diagnostic[] {
  return useDiagnostics((state) => state.byNode.get(path) ?? NONE);
}
