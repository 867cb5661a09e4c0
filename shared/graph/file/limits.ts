/** What a document may hold. Past these the reader, the checks and the edits refuse. */
export const DOCUMENT_LIMITS = {
  /** Characters in one file, or on the clipboard. */
  fileLength: 32_000_000,
  /** Numbers, texts, lists and objects in one file. */
  fileValues: 2_000_000,
  /** Nodes on one canvas: the document's, or a group's. No other list in a file may be longer. */
  nodes: 20_000,
  /** Nodes once every group in use is written out in full. */
  expandedNodes: 100_000,
  /** Frames within frames, and groups within groups. */
  nesting: 32,
  /** Sockets of a group on either side, and values that a frame carries. */
  sockets: 256,
  /** Slots of one frame. */
  slots: 64,
  /** The picture's width or height, in pixels. */
  pictureSide: 65_536,
  /** Frames on the time bar. */
  frameCount: 1_000_000,
  framesPerSecond: 1000,
  /** How far a node may lie from its parent's corner, and a note's size. */
  coordinate: 10_000_000,
} as const;

export const formatCount = (count: number): string => count.toLocaleString("en-US");
