import { FORMAT_VERSION, type GraphDocument } from "../schema";

export function newDocument(): GraphDocument {
  return { format: FORMAT_VERSION, width: 1920, height: 1080, nodes: {} };
}
