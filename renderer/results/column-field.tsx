import type { ReactNode } from "react";
import { headerKey } from "#shared/table/cells";
import { ValueField, type ValueFieldProps } from "../fields/value-field";
import { useColumns } from "./use-columns";

interface ColumnFieldProps extends ValueFieldProps {
  node: string;
  isRoot?: boolean;
}

function TextOrColumn({ node, isRoot, ...props }: ColumnFieldProps): ReactNode {
  const { socket, value, onChange } = props;
  const headers = useColumns(node, socket.key, isRoot);
  if (!headers) return <ValueField {...props} />;
  const wanted = String(value ?? "");
  const exact = headers.indexOf(wanted);
  const alike = headers.findIndex((header) => wanted === "" || headerKey(header) === headerKey(wanted));
  const options = alike < 0 ? [...headers, wanted] : headers;
  return (
    <ValueField
      {...props}
      socket={{ ...socket, type: "integer", default: 0, options }}
      value={exact >= 0 ? exact : alike >= 0 ? alike : headers.length}
      onChange={(index) => onChange(options[Number(index)] ?? "")}
    />
  );
}

/** A `ValueField` for a node's input. One that names a Table's column is a menu of its file's headers. */
export function NodeValueField({ node, isRoot, ...props }: ColumnFieldProps): ReactNode {
  if (props.socket.type !== "text") return <ValueField {...props} />;
  return <TextOrColumn node={node} isRoot={isRoot} {...props} />;
}
