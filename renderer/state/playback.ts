import { create } from "zustand";

interface PlaybackState {
  /** Where the time bar stands. Keyframes are set and read here. */
  frame: number;
  playing: boolean;
  looping: boolean;
  /** A new value starts simulations again. */
  epoch: number;
}

export const usePlayback = create<PlaybackState>(() => ({
  frame: 0,
  playing: false,
  looping: true,
  epoch: 0,
}));
