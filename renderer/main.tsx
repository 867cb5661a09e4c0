import "./window/no-eval";
import "./theme/base.css";
import { createRoot } from "react-dom/client";
import { start } from "./window/start";
import { Window } from "./window/window";

void start().then(() => createRoot(document.getElementById("root") as HTMLElement).render(<Window />));
