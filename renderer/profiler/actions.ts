import { toast } from "sonner";
import { create } from "zustand";
import { poemOf } from "#shared/graph/checks/structure";
import { fusePoems } from "#shared/graph/edits/poems";
import type { FuseSuggestion } from "#shared/protocol/analysis";
import { attempt } from "../files/outcome";
import { runNow } from "../preview/driver";
import { useRun } from "../preview/state";
import { apply, atRoot, currentDocument } from "../state/document";
import { openDrawer } from "../state/layout";
import { nodePath, revealNode, useScope } from "../state/scope";
import { useSelection } from "../state/selection";
import { analyse, dismiss } from "./analyses";
import { addRuns, useFigures } from "./figures";

export type ProfileView = "poems" | "timeline" | "explain" | "tune";

export const useProfileView = create<{ view: ProfileView }>(() => ({ view: "poems" }));

/** The selected poem, or the one that the selection is in, or else the slowest. In a group, its slowest. */
export function poemInQuestion(within?: string): string | undefined {
  const { scope } = useScope.getState();
  const [id] = useSelection.getState().ids;
  const selected = id === undefined ? [] : [poemOf(scope, id) ?? id, id].map(nodePath);
  const poems = useFigures.getState().poems.toSorted((a, b) => b.ms - a.ms);
  const wanted = within === undefined ? selected : [within];
  const chosen = poems.find(({ node }) => wanted.some((path) => `${node}/`.startsWith(`${path}/`)));
  const isPoemSelected = within === undefined && scope.nodes[id ?? ""]?.type === "@poem";
  return chosen?.node ?? (isPoemSelected ? selected[0] : poems[0]?.node);
}

function show(view: ProfileView): void {
  useProfileView.setState({ view });
  openDrawer("profile");
}

/** The preview's figures are of the launch that it last made, so a change of tuning needs a new one. */
function runAgainIfLive(): void {
  if (useRun.getState().live) runNow();
}

export function explainCost(poem = poemInQuestion()): void {
  show("explain");
  if (poem !== undefined) void analyse("explain", { poem });
}

export async function tune(poem = poemInQuestion()): Promise<void> {
  show("tune");
  if (poem !== undefined && (await analyse("tune", { poem }))) runAgainIfLive();
}

export async function forgetTuning(poem: string): Promise<void> {
  if (!(await analyse("untune", { poem }))) return;
  dismiss("tune");
  runAgainIfLive();
}

export function fuse({ poems }: FuseSuggestion): void {
  if (
    apply(
      atRoot((target) => fusePoems(target, poems)),
      "Fuse",
    )
  )
    dismiss("tune");
}

/** Gives a still graph, which has run only once, a median and a spread. */
export async function measure(): Promise<void> {
  const version = currentDocument();
  const result = await analyse("measure");
  if (result && version === currentDocument()) addRuns(result.runs, version);
}

export async function diagnose(): Promise<void> {
  const node = (await analyse("diagnose"))?.findings[0]?.node;
  if (node !== undefined) revealNode(node);
}

export async function exportTrace(): Promise<void> {
  const events = [...useFigures.getState().timeline];
  if (events.length === 0) return void toast.info("There is no timeline until the graph has run.");
  const saved = await attempt("The trace was not exported", window.quibble.saveTrace(events));
  if (saved) toast.success("Trace exported", { description: saved.path });
}
