import { DOCUMENT_LIMITS, formatCount } from "../file/limits";
import { DEFAULT_TIMELINE, documentSchema, type GraphDocument } from "../schema";
import { refuse, withoutUndefined } from "./draft";
import { type EditResult, edit, type Target } from "./edit";
import { stretchLoops } from "./looping-keyframes";

export type Settings = Partial<
  Pick<GraphDocument, "title" | "description" | "width" | "height" | "timeline">
>;

function requireCount(value: number, limit: number, what: string): void {
  if (!Number.isInteger(value) || value < 1 || value > limit)
    refuse(`${what} must be a whole number from 1 to ${formatCount(limit)}.`);
}

export function updateSettings(target: Target, settings: Settings): EditResult {
  return edit({ ...target, group: undefined }, (draft) => {
    const { title, description, width, height, timeline } = {
      ...target.document,
      ...withoutUndefined(settings),
    };
    requireCount(width, DOCUMENT_LIMITS.pictureSide, "The width");
    requireCount(height, DOCUMENT_LIMITS.pictureSide, "The height");
    if (timeline) {
      requireCount(timeline.frameCount, DOCUMENT_LIMITS.frameCount, "The number of frames");
      if (!(timeline.framesPerSecond > 0 && timeline.framesPerSecond <= DOCUMENT_LIMITS.framesPerSecond)) {
        refuse(
          `Frames a second must be above 0 and at most ${formatCount(DOCUMENT_LIMITS.framesPerSecond)}.`,
        );
      }
      stretchLoops(draft, (target.document.timeline ?? DEFAULT_TIMELINE).frameCount, timeline.frameCount);
    }
    draft.updateDocument({
      title: title || undefined,
      description: description || undefined,
      width,
      height,
      timeline,
    });
  });
}

/** `record` with one entry set or removed. An empty one is left out of the document. */
export function withEntry<Entry>(
  record: Record<string, Entry> | undefined,
  key: string,
  entry: Entry | undefined,
): Record<string, Entry> | undefined {
  const changed = withoutUndefined({ ...record, [key]: entry }) as Record<string, Entry>;
  return Object.keys(changed).length > 0 ? changed : undefined;
}

/** Adds, changes or removes one of the document's scribbles. Wires stay, as the text may be half typed. */
export function setScribble(target: Target, fileName: string, text: string | undefined): EditResult {
  return edit(target, (draft) => {
    if (
      fileName in Object.prototype ||
      !documentSchema.shape.scribbles.safeParse({ [fileName]: "" }).success
    ) {
      refuse("A scribble's name may have only letters, digits, dots, dashes and underscores.");
    }
    draft.updateDocument({ scribbles: withEntry(target.document.scribbles, fileName, text) });
  });
}
