import { labelFromName } from "#shared/library/doc-comment";
import type { ScribbleCode } from "#shared/library/types";

const verse = (name: string): string => `/**
 * ${labelFromName(name)}
 *
 * Rings of colour. This text is the node's help.
 * @in point [implicit position] Where to look.
 * @in rings [range 0..20] Rings in each unit of distance.
 * @out color [label Colour] The colour there.
 */
__verse ${name}(qb_point point, qb_color *color | float rings = 3.0f;){
    // Parameters are inputs, and pointers are outputs.
    float wave = 0.5f + 0.5f * qb_cos_turns(rings * qb_hypot(point.x, point.y));
    *color = (qb_color){wave, 0.2f * wave, 1.0f - wave, 1.0f};
}
`;

const stanza = (name: string): string => `/**
 * ${labelFromName(name)}
 *
 * Runs the nodes inside several times, and averages what they hand back.
 * @in times [range 1..32] How many times to run.
 * @lends step [type integer] This step's number, from 0.
 * @takes value [type number] What the nodes inside work out.
 * @out average The mean of those values.
 */
__stanza ${name}(float *average | int times = 4;){
    float sum = 0.0f;
    for (int step = 0; step < times; step++){
        float value = 0.0f;
        __split_stanza(); // The nodes inside run here.
        sum += value;
    }
    *average = times > 0 ? sum / times : 0.0f;
}
`;

export const STARTING_TEXTS = { verse, stanza };

/** A definition under another name. What it uses of the library stays there, since all files share their names. */
export function copiedText({ item, file, preamble }: ScribbleCode, name: string, label: string): string {
  const needed = preamble
    .filter(({ item: { kind, names } }) => kind !== "include" || names[0]?.startsWith("QB/"))
    .map(({ item: { location } }) => `${file.text.slice(location.start, location.end)}\n\n`);
  const comment = item.comment
    ?.replace(label, (found) => `${found} copy`)
    // Without a category it is listed under "My nodes".
    .replace(/^[ \t]*(\*|\/\/)[ \t]*@category\b.*\n/m, "");
  const code = file.text
    .slice(item.location.start, item.location.end)
    .replace(/(__(?:verse|stanza)\s+)\w+/, `$1${name}`);
  return `${needed.join("")}${comment ? `${comment}\n` : ""}${code}\n`;
}
