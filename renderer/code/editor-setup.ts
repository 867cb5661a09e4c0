import { standardKeymap } from "@codemirror/commands";
import { cpp } from "@codemirror/lang-cpp";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, MatchDecorator, ViewPlugin } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import "./code.css";

const highlightStyle = HighlightStyle.define([
  { tag: tags.comment, color: "var(--text-faint)" },
  { tag: [tags.keyword, tags.modifier, tags.processingInstruction], color: "var(--hue-violet)" },
  { tag: tags.typeName, color: "var(--hue-teal)" },
  { tag: [tags.number, tags.bool], color: "var(--hue-orange)" },
  { tag: tags.string, color: "var(--hue-green)" },
  { tag: tags.function(tags.variableName), color: "var(--hue-blue)" },
]);

/** The words that scribbles and OpenCL add to C. */
const addedWords = new MatchDecorator({
  regexp: /@[VS]CALL\b|\b__(?:verse|stanza|poem|split_stanza|kernel|global|constant|local|private)\b/g,
  decoration: Decoration.mark({ class: "code-added-word" }),
});

const addedWordsPlugin = ViewPlugin.define(
  (view) => ({
    marks: addedWords.createDeco(view),
    update(update): void {
      this.marks = addedWords.updateDeco(update, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);

/** How scribbles and OpenCL C look, wherever they are shown. */
export const CODE_SETUP: Extension = [
  lineNumbers(),
  cpp(),
  syntaxHighlighting(highlightStyle),
  addedWordsPlugin,
  search({ top: true }),
  keymap.of([...searchKeymap, ...standardKeymap]),
  EditorView.editorAttributes.of({ class: "code-editor" }),
];
