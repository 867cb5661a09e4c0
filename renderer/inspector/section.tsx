import type { ReactNode } from "react";

interface SectionProps {
  title: string;
  /** A button beside the title. */
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ title, action, children }: SectionProps): ReactNode {
  return (
    <div className="inspector-section">
      <div className="row section-heading">
        <h3 className="eyebrow spacer">{title}</h3>
        {action}
      </div>
      {children}
    </div>
  );
}
