import { create } from "zustand";
import { useLayout } from "../state/layout";

/** A page of the manual, by its file's name, and a heading on it, by its text or its anchor. */
export interface Place {
  page: string;
  heading?: string;
}

export interface Visit {
  /** Without one, the contents are shown. */
  place?: Place;
  /**
   * Where it was left: the number of whole blocks above the top edge, and the part of the next, which
   * holds at any width. It is written in place, so that scrolling draws nothing.
   */
  blocksAbove?: number;
}

interface HelpState {
  isOpen: boolean;
  /** Over the whole window, and not in the inspector's place. */
  isEnlarged: boolean;
  visit: Visit;
  earlier: Visit[];
  query: string;
}

export const useHelp = create<HelpState>(() => ({
  isOpen: false,
  isEnlarged: false,
  visit: {},
  earlier: [],
  query: "",
}));

export function openHelp(): void {
  useLayout.setState({ playView: false, touring: false });
  useHelp.setState({ isOpen: true });
}

export function closeHelp(): void {
  useHelp.setState({ isOpen: false, isEnlarged: false });
}

export function showPlace(place: Place | undefined): void {
  useHelp.setState(({ visit, earlier }) => ({ visit: { place }, earlier: [...earlier, visit], query: "" }));
  openHelp();
}

export function goBack(): void {
  useHelp.setState(({ earlier }) => ({
    visit: earlier.at(-1) ?? {},
    earlier: earlier.slice(0, -1),
    query: "",
  }));
}
