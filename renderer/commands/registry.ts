import { createContext, useContext, useEffect, useRef } from "react";
import type { CommandId } from "#shared/protocol/commands";

export interface CommandHandler {
  run(): unknown;
  /** Asked each time the command is about to be run or listed. */
  enabled?(): boolean;
  /** Gives it a tick in the native menu. */
  checked?(): boolean;
}

export type CommandHandlers = Partial<Record<CommandId, CommandHandler | (() => unknown)>>;

const handlers = new Map<CommandId, CommandHandler>();

function normalise(handler: CommandHandler | (() => unknown)): CommandHandler {
  return typeof handler === "function" ? { run: handler } : handler;
}

/** Returns the function that takes them away again. A command without a handler is disabled. */
export function registerCommands(added: CommandHandlers): () => void {
  const ids = Object.keys(added) as CommandId[];
  for (const id of ids) handlers.set(id, normalise(added[id] as CommandHandler));
  return () => {
    for (const id of ids) handlers.delete(id);
  };
}

/** False around components that are mounted but out of sight: their commands are then disabled. */
export const CommandsActive = createContext(true);

/** Registers handlers while a component is mounted. They may change at each render; their ids may not. */
export function useCommands(current: CommandHandlers): void {
  const latest = useRef(current);
  latest.current = current;
  const isActive = useContext(CommandsActive);
  useEffect(() => {
    if (!isActive) return undefined;
    const forward = (id: CommandId): CommandHandler => {
      const handler = (): CommandHandler => normalise(latest.current[id] as CommandHandler);
      return { run: () => handler().run(), enabled: () => handler().enabled?.() ?? true };
    };
    const ids = Object.keys(latest.current) as CommandId[];
    return registerCommands(Object.fromEntries(ids.map((id) => [id, forward(id)])));
  }, [isActive]);
}

export function isCommandEnabled(id: CommandId): boolean {
  const handler = handlers.get(id);
  return handler !== undefined && (handler.enabled?.() ?? true);
}

export function isCommandChecked(id: CommandId): boolean | undefined {
  return handlers.get(id)?.checked?.();
}

export function runCommand(id: CommandId): void {
  if (isCommandEnabled(id)) handlers.get(id)?.run();
}
