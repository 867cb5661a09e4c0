import type { ReactNode } from "react";
import { updateSettings } from "#shared/graph/edits/settings";
import { DEFAULT_TIMELINE } from "#shared/graph/schema";
import { apply, useDocument } from "../state/document";
import { TextArea, TextInput } from "../ui/inputs";
import { NumberInput } from "../ui/number-input";
import { ControlList } from "./input-field";
import { Section } from "./section";

function change(patch: Parameters<typeof updateSettings>[1]): void {
  apply((target) => updateSettings(target, patch), "Document settings");
}

export function DocumentInspector(): ReactNode {
  const {
    title,
    description,
    width,
    height,
    timeline = DEFAULT_TIMELINE,
  } = useDocument((state) => state.document);
  return (
    <>
      <Section title="Controls">
        <ControlList withLoops />
      </Section>
      <Section title="Document">
        <div className="form">
          <span>Title</span>
          <TextInput
            label="Title"
            placeholder="Untitled"
            text={title}
            onCommit={(text) => change({ title: text })}
          />
          <span>Size</span>
          <div className="row">
            <NumberInput whole label="Width" value={width} onChange={(value) => change({ width: value })} />
            ×
            <NumberInput
              whole
              label="Height"
              value={height}
              onChange={(value) => change({ height: value })}
            />
            <span className="muted hint">pixels</span>
          </div>
          <span>Time</span>
          <div className="row">
            <NumberInput
              whole
              label="Frames"
              value={timeline.frameCount}
              onChange={(frameCount) => change({ timeline: { ...timeline, frameCount } })}
            />
            <span className="muted hint">frames</span>
            <NumberInput
              label="Frames a second"
              value={timeline.framesPerSecond}
              onChange={(framesPerSecond) => change({ timeline: { ...timeline, framesPerSecond } })}
            />
            <span className="muted hint">fps</span>
          </div>
          <span>About</span>
          <TextArea
            label="Description"
            placeholder="What it makes"
            text={description}
            onCommit={(text) => change({ description: text })}
          />
        </div>
      </Section>
    </>
  );
}
