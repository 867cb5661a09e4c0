import type { Scope } from "#shared/graph/shape";
import { useScope } from "../../state/scope";
import { buildScene, type Scene } from "./scene";

let latest: Scene | undefined;

function sceneOf(scope: Scope): Scene {
  if (latest?.scope !== scope) latest = buildScene(scope, latest);
  return latest;
}

export function currentScene(): Scene {
  return sceneOf(useScope.getState().scope);
}

export function useScene(): Scene {
  return sceneOf(useScope((state) => state.scope));
}
