import { lazy, type ReactNode, Suspense } from "react";
import { ErrorBoundary } from "../window/error-boundary";
import { useHelp } from "./state";

const Manual = lazy(() => import("./manual"));

/** While the manual is open it stands in for its children, so that the canvas and the viewer stay in sight. */
export function HelpPane({ children }: { children: ReactNode }): ReactNode {
  if (!useHelp((state) => state.isOpen)) return children;
  return (
    <ErrorBoundary name="The manual">
      <Suspense>
        <Manual />
      </Suspense>
    </ErrorBoundary>
  );
}
