import { Component, type ReactNode } from "react";
import { runCommand } from "../commands/registry";
import { endGesture, undo, useDocument } from "../state/document";
import { Button } from "../ui/button";

interface Props {
  /** What it guards, as in "The canvas". */
  name: string;
  children: ReactNode;
}

/** The document lives outside React, so a part that fails to draw loses nothing, and tries again at each change. */
export class ErrorBoundary extends Component<Props, { error?: Error }> {
  override state: { error?: Error } = {};
  #unsubscribe: (() => void) | undefined;

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  #retry = (): void => this.setState({ error: undefined });

  override componentDidMount(): void {
    this.#unsubscribe = useDocument.subscribe(({ document }, before) => {
      if (this.state.error && document !== before.document) this.#retry();
    });
  }

  override componentDidCatch(): void {
    endGesture();
  }

  override componentWillUnmount(): void {
    this.#unsubscribe?.();
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <div className="broken-part" role="alert">
        <strong>{this.props.name} ran into a fault of ours. Your graph is safe.</strong>
        <code className="muted selectable">{error.message}</code>
        <div className="row">
          <Button onClick={this.#retry}>Try again</Button>
          <Button onClick={undo}>Undo</Button>
          <Button onClick={() => runCommand("file.save-as")}>Save as…</Button>
        </div>
      </div>
    );
  }
}
