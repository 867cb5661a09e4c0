import { create } from "zustand";
import { useSettings } from "../state/settings";

/** The theme in effect, once "as the system" has been decided. */
export const useTheme = create<{ theme: "dark" | "light" }>(() => ({ theme: "dark" }));

export function followTheme(): void {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const update = (): void => {
    const chosen = useSettings.getState().theme;
    const theme = chosen === "system" ? (systemIsDark.matches ? "dark" : "light") : chosen;
    document.documentElement.dataset.theme = theme;
    useTheme.setState({ theme });
  };
  systemIsDark.addEventListener("change", update);
  useSettings.subscribe(update);
  update();
}
