import { z } from "zod";
import { DOCUMENT_LIMITS } from "../graph/file/limits";
import { documentSchema } from "../graph/schema";
import { analysisRequestSchema, traceEventsSchema } from "./analysis";
import { previewRequestSchema } from "./preview";

export const settingsSchema = z.object({
  theme: z.enum(["system", "dark", "light"]),
  /** May name a device that is gone; the first one listed then stands in. */
  deviceId: z.string().optional(),
  /** The devices that share exports. With none of them there, the one in use exports. */
  exportDeviceIds: z.array(z.string()).optional(),
  /** True until the page clears it. */
  firstRun: z.boolean(),
  /** The page's own record of panel sizes and the like. */
  layout: z.record(z.string(), z.json()),
});

const commandStatesSchema = z.record(
  z.string(),
  z.object({ enabled: z.boolean(), checked: z.boolean().optional() }),
);

const fileKindSchema = z.enum(["photo", "table"]);

const frameSchema = z.int().nonnegative().max(DOCUMENT_LIMITS.frameCount);

const renderSchema = z.object({
  document: documentSchema,
  /** Without one the picture has its own size, which may be a photo's. */
  size: z.object({ width: z.int().positive(), height: z.int().positive() }).optional(),
  /** Both ends included; the same for a still picture. */
  frames: z.object({ first: frameSchema, last: frameSchema }),
  deviceId: z.string().optional(),
  /** For exports: devices that share the work, in place of `deviceId`. */
  deviceIds: z.array(z.string()).optional(),
});

const pictureExportSchema = renderSchema.extend({
  /** Several frames make an animation as `gif`, and numbered files otherwise. */
  format: z.enum(["png", "jpeg", "webp", "gif"]),
  bitDepth: z.literal([8, 16]),
  /** A PNG then opens as the graph that made it. */
  embedGraph: z.boolean(),
});

const videoExportSchema = renderSchema.extend({ format: z.enum(["mp4", "webm"]) });

/** `all` writes the three files into a folder, and `c` a host program as well. */
const codeFormatSchema = z.enum(["qbl", "flat", "cl", "c", "all"]);

const textActionSchema = z.enum(["undo", "redo", "cut", "copy", "paste", "selectAll"]);

const documentJsonSchema = z
  .string()
  .transform((json): unknown => JSON.parse(json))
  .pipe(documentSchema);

const nothing = z.tuple([]);

/** The arguments of every call from the page. The main process refuses whatever does not match. */
export const callSchemas = {
  start: nothing,
  updateSettings: z.tuple([settingsSchema.partial()]),
  setCommandStates: z.tuple([commandStatesSchema]),
  listDevices: nothing,
  listServers: nothing,
  addServer: z.tuple([z.string()]),
  retryServer: z.tuple([z.string()]),
  removeServer: z.tuple([z.string()]),
  // With no document, it is that of the request before.
  requestPreview: z.tuple([previewRequestSchema.omit({ document: true }), documentJsonSchema.optional()]),
  generatedCode: nothing,
  stop: nothing,
  renderPicture: z.tuple([renderSchema]),
  analyse: z.tuple([analysisRequestSchema]),
  cancelAnalysis: z.tuple([z.int()]),
  saveTrace: z.tuple([traceEventsSchema]),
  updateDocument: z.tuple([documentJsonSchema]),
  newDocument: nothing,
  newWindow: nothing,
  closeWindow: nothing,
  open: nothing,
  openExample: z.tuple([z.string()]),
  openRecent: z.tuple([z.string()]),
  revert: nothing,
  importMended: z.tuple([z.string()]),
  save: z.tuple([documentSchema]),
  saveAs: z.tuple([documentSchema]),
  trustCode: nothing,
  trustEdit: z.tuple([z.array(z.string()), z.array(z.string())]),
  chooseFile: z.tuple([fileKindSchema]),
  tableColumns: z.tuple([z.string()]),
  // The preload script puts the file's path in place of the `File`, which the page cannot forge.
  dropFile: z.tuple([z.string(), z.enum(["open", "data"])]),
  exportCode: z.tuple([documentSchema, codeFormatSchema]),
  exportPictures: z.tuple([pictureExportSchema]),
  exportTable: z.tuple([renderSchema]),
  saveChart: z.tuple([z.instanceof(Uint8Array)]),
  beginVideo: z.tuple([videoExportSchema]),
  nextVideoFrame: nothing,
  writeVideo: z.tuple([z.int().nonnegative(), z.instanceof(Uint8Array)]),
  finishVideo: nothing,
  cancelExport: nothing,
  showExport: nothing,
  saveGroup: z.tuple([documentSchema, z.string().regex(/^\w[\w.-]{0,99}$/)]),
  saveScribble: z.tuple([z.string().regex(/^\w[\w.-]{0,99}\.qbl$/), z.string()]),
  showLibraryFolder: nothing,
  readClipboard: nothing,
  writeClipboard: z.tuple([z.string()]),
  editText: z.tuple([textActionSchema]),
};

export type Settings = z.infer<typeof settingsSchema>;
export type CommandStates = z.infer<typeof commandStatesSchema>;
export type FileKind = z.infer<typeof fileKindSchema>;
export type RenderRequest = z.infer<typeof renderSchema>;
export type PictureExport = z.infer<typeof pictureExportSchema>;
export type VideoExport = z.infer<typeof videoExportSchema>;
export type TextAction = z.infer<typeof textActionSchema>;
export type CodeFormat = z.infer<typeof codeFormatSchema>;
