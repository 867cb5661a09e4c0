import type { ReactNode } from "react";

export type Part = "verse" | "stanza" | "poem";

function Verse({ x, label }: { x: number; label: string }): ReactNode {
  return (
    <g data-part="verse" transform={`translate(${x} 62)`}>
      <rect width="64" height="32" rx="5" />
      <text x="32" y="20" textAnchor="middle">
        {label}
      </text>
      <circle cy="16" r="3.5" />
      <circle cx="64" cy="16" r="3.5" />
    </g>
  );
}

/** A small graph with one kind of part picked out. */
export function Anatomy({ part }: { part: Part }): ReactNode {
  return (
    <svg
      className="anatomy"
      data-picked={part}
      viewBox="0 0 288 120"
      role="img"
      aria-label="A poem holds a stanza and a verse. The stanza holds a verse."
    >
      <g data-part="poem">
        <rect x="1" y="1" width="286" height="118" rx="9" />
        <text x="12" y="19">
          Poem
        </text>
        <text x="276" y="19" textAnchor="end">
          0.4 ms
        </text>
      </g>
      <g data-part="stanza">
        <rect x="26" y="32" width="128" height="74" rx="7" />
        <text x="36" y="50">
          Repeat × 3
        </text>
      </g>
      <path d="M1 78h57m64 0h68m64 0h33" />
      <Verse x={58} label="Swirl" />
      <Verse x={190} label="Noise" />
    </svg>
  );
}
