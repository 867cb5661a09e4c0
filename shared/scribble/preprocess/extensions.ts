import { didYouMean, note, type Reporter } from "../reporter";
import { lastAtMost } from "../source";
import type { Token } from "../token";
import type { Target } from "../types";
import { PLAIN_TARGET } from "./device";
import type { Stream } from "./stream";

/** A value that changes along the preprocessed stream. */
class Timeline<T> {
  private readonly indices: number[] = [];
  private readonly values: T[] = [];

  set(index: number, value: T): void {
    this.indices.push(index);
    this.values.push(value);
  }

  at(index: number): T | undefined {
    return this.values[lastAtMost(this.indices, index)];
  }
}

export interface Extension {
  name: string;
  enabledBy: Token | undefined;
  openBlocks: number;
  usable: Timeline<boolean>;
  /** The version that a dropped block asked for. */
  needs?: Token;
}

export interface ExtensionHost {
  readonly stream: Stream;
  readonly reporter: Reporter;
  /** Defines or undefines an extension's macro, here and in the output. */
  setExtensionMacro(name: Token, defined: boolean): void;
}

const ACTIONS = ["register", "begin", "end", "enable", "disable"];

function parseVersion(text: string): number | undefined {
  if (/^\d\d?(\.\d)?$/.test(text)) return Math.round(Number(text) * 100);
  return /^\d{3,4}$/.test(text) ? Number(text) : undefined;
}

/** Carries out `#pragma OPENCL EXTENSION` for the extensions that a scribble registers itself. */
export class Extensions {
  /** The extension whose block each place lies in. */
  readonly owner = new Timeline<Extension | undefined>();
  /** The name at the start of a block that is being dropped as too new. */
  dropping: Token | undefined;
  private readonly registered = new Map<string, Extension>();
  private readonly enabled = new Set<Extension>();
  private readonly blocks: { extension: Extension; name: Token }[] = [];
  /** The device's own extensions that are enabled, with how many definitions had ended by then. */
  private readonly onDevice = new Map<string, number>();
  private readonly disabledAfterUse = new Set<string>();

  constructor(
    private readonly host: ExtensionHost,
    private readonly target: Target | undefined,
  ) {}

  /** Acts on the words after `#pragma`. True if the driver should not see them. */
  carryOut(words: Token[]): boolean {
    const [family, keyword, name, colon, action, version] = words;
    if (!/^(OPENCL|OpenCL)$/.test(family?.text ?? "") || keyword?.text !== "EXTENSION") return false;
    const { stream, reporter } = this.host;
    if (this.dropping) {
      if (name?.text === this.dropping.text && action?.text === "end") this.dropping = undefined;
      return true;
    }
    if (name?.kind !== "name" || colon?.text !== ":" || !action) {
      reporter.error("bad-pragma", name ?? keyword, 'expected "#pragma OPENCL EXTENSION name : action"');
      return false;
    }
    const extension = this.registered.get(name.text);
    if (action.text === "enable" || action.text === "disable") {
      if (!extension) this.switchOnDevice(name, action.text === "enable");
      else if (!stream.isDormant) this.switch(extension, action.text === "enable" ? name : undefined);
      return extension !== undefined;
    }
    if (!ACTIONS.includes(action.text)) {
      const hint = didYouMean(action.text, ACTIONS) ?? `The actions are ${ACTIONS.join(", ")}.`;
      const message = `"${action.text}" is not an action for extension "${name.text}"`;
      reporter[extension ? "error" : "warn"]("bad-pragma", action, message, { hint });
      return false;
    }
    if (name.text === "all") reporter.error("bad-pragma", name, '"all" can only be disabled');
    else if (action.text === "end") this.end(name);
    else if (action.text === "begin") this.begin(name, version);
    else if (!extension) {
      this.register(name);
      this.host.setExtensionMacro(name, true);
    }
    return true;
  }

  /** Reports blocks left open. */
  finish(): void {
    for (const name of [
      ...this.blocks.map((block) => block.name),
      ...(this.dropping ? [this.dropping] : []),
    ]) {
      this.host.reporter.error(
        "unclosed-extension",
        name,
        `the block of extension "${name.text}" has no end`,
        {
          hint: `Close it with "#pragma OPENCL EXTENSION ${name.text} : end".`,
        },
      );
    }
  }

  /** Poems move to the end of the program, where these device extensions must be enabled again. */
  toEnableAgain(): string[] {
    return [...this.disabledAfterUse].filter((name) => !this.onDevice.has(name));
  }

  private register(name: Token): Extension {
    const extension = {
      name: name.text,
      enabledBy: undefined,
      openBlocks: 0,
      usable: new Timeline<boolean>(),
    };
    this.registered.set(name.text, extension);
    return extension;
  }

  private record(extension: Extension): void {
    extension.usable.set(this.host.stream.all.length, !!extension.enabledBy || extension.openBlocks > 0);
  }

  private switch(extension: Extension, enabledBy: Token | undefined): void {
    extension.enabledBy = enabledBy;
    if (enabledBy) this.enabled.add(extension);
    else this.enabled.delete(extension);
    this.record(extension);
    this.checkVersion(extension);
  }

  private checkVersion({ name, enabledBy, needs }: Extension): void {
    if (!enabledBy || !needs) return;
    const [wanted, has] = [parseVersion(needs.text) ?? 0, (this.target ?? PLAIN_TARGET).cVersion].map(
      (version) => (version / 100).toFixed(1),
    );
    const device = this.target ? `the device has ${has}` : `with no device ${has} is assumed`;
    const message = `extension "${name}" needs OpenCL C ${wanted}, but ${device}`;
    this.host.reporter.error("extension-too-new", enabledBy, message, {
      notes: [note("its block begins here", needs)],
    });
  }

  private switchOnDevice(name: Token, enable: boolean): void {
    const { stream, reporter } = this.host;
    const begun = stream.definitions.length;
    if (enable) {
      if (!this.onDevice.has(name.text)) this.onDevice.set(name.text, begun - Number(stream.inDefinition));
      if (!this.target || name.text === "all" || this.target.extensions.includes(name.text)) return;
      reporter.warn("missing-extension", name, `the device does not have extension "${name.text}"`);
      return;
    }
    for (const each of name.text === "all" ? [...this.onDevice.keys()] : [name.text]) {
      if ((this.onDevice.get(each) ?? begun) < begun) this.disabledAfterUse.add(each);
      this.onDevice.delete(each);
    }
    if (name.text !== "all" || stream.isDormant) return;
    for (const extension of this.enabled) this.switch(extension, undefined);
  }

  private begin(name: Token, version: Token | undefined): void {
    const known = this.registered.get(name.text);
    const extension = known ?? this.register(name);
    const needed = version ? parseVersion(version.text) : 0;
    if (needed === undefined) {
      const message = `extension "${name.text}" needs a version such as 1.2 or 120, not "${version?.text}"`;
      this.host.reporter.error("bad-pragma", version as Token, message);
    } else if (needed > (this.target ?? PLAIN_TARGET).cVersion) {
      extension.needs = version;
      this.dropping = name;
      this.host.setExtensionMacro(name, false);
      this.checkVersion(extension);
      return;
    }
    if (!known) this.host.setExtensionMacro(name, true);
    extension.openBlocks++;
    this.blocks.push({ extension, name });
    this.owner.set(this.host.stream.all.length, extension);
    this.record(extension);
  }

  private end(name: Token): void {
    const block = this.blocks.at(-1);
    if (block?.name.text !== name.text) {
      const notes = block ? [note(`the open block is that of "${block.name.text}"`, block.name)] : [];
      this.host.reporter.error("bad-pragma", name, `extension "${name.text}" has no open block to end`, {
        notes,
      });
      return;
    }
    this.blocks.pop();
    block.extension.openBlocks--;
    this.owner.set(this.host.stream.all.length, this.blocks.at(-1)?.extension);
    this.record(block.extension);
  }
}
