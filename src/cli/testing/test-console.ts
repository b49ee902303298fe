/** Runs the ROM of a `defineCartridge` game for a test, and mirrors its RAM in the state that the test has imported. */
import { pathToFileURL } from "node:url";
import type { PlacedVariable } from "../../compiler/machine-code.ts";
import { SCREEN_WIDTH } from "../../emulator/atari.ts";
import { type FullConsole, powerOnConsole } from "../../emulator/full-replay.ts";
import { isKey, type Key } from "../../emulator/keys.ts";
import { readCell, writeCell } from "../../emulator/machine.ts";
import { getReplayLength, iterateFrameKeys, parseReplay } from "../../emulator/replay.ts";
import { SaveKey } from "../../emulator/savekey.ts";
import { type Cell, type Field, getFields, type IntegerType, nativeRegistry, RangeFault } from "../../lang/index.ts";
import type { VcsBuild } from "../../vcs-engine/engine.ts";
import { definedKernels } from "../../vcs-engine/runtime/custom-kernel.ts";
import { createInitialSettings } from "../../vcs-engine/runtime/definition.ts";
import { bindSettings } from "../../vcs-engine/runtime/settings.ts";
import { arcadeKernel, multiSpriteKernel, textKernel } from "../../vcs-engine/runtime/stock-kernels.ts";

type Block = readonly Field[];

/** One field in two instances of its module: the build's and the test's. */
interface FieldPair {
  readonly built: Field;
  readonly native: Field;
  /** Undefined if the field has no RAM of its own. */
  readonly variable?: PlacedVariable;
  /** The native cells after the last frame, from which the test's own stores are detected. */
  lastCells: Cell[];
}

const getSignature = (block: Block): string => block.map(({ name, type }) => `${name}:${type.kind}`).join();

/** Pairs blocks that have the same fields in declaration order. Those of other games in the same process are ignored. */
function pairFields({ loader, linked }: VcsBuild, root: string): FieldPair[] {
  const isDeclaredInProject = (stack: string): boolean =>
    stack
      .split("\n")
      .some(
        (frame) =>
          [root, root.replaceAll("\\", "/"), pathToFileURL(root).href].some((path) => frame.includes(path)) &&
          !frame.includes("node_modules"),
      );
  const nativeBlocks = Map.groupBy(nativeRegistry.declarationStacks, ([block]) => getSignature(getFields(block) ?? []));
  return [...Map.groupBy(loader.registry.blocks, getSignature)].flatMap(([signature, blocks]) => {
    const allCandidates = nativeBlocks.get(signature) ?? [];
    const ownCandidates = allCandidates.filter(([, stack]) => isDeclaredInProject(stack));
    const candidates = ownCandidates.length === blocks.length ? ownCandidates : allCandidates;
    return blocks.flatMap((block, blockIndex) => {
      const nativeFields = getFields(candidates[blockIndex]?.[0] ?? {}) ?? [];
      return nativeFields.flatMap((native, index) =>
        native.type.kind === "script"
          ? []
          : {
              built: block[index],
              native,
              variable: linked.code.variables.find(({ field }) => field === block[index]),
              lastCells: [],
            },
      );
    });
  });
}

/** Options that are objects differ between the instances. A stock kernel is identified by its kind, and any other by its text. */
const getOptionKey = (option: unknown): unknown =>
  typeof option === "object" ? JSON.stringify(option, ["kind", "code", "strings"]) : option;

export class TestConsole {
  /** The SaveKey in the right port, if the game uses one. It keeps its `memory` through `switchOn`. */
  readonly saveKey: SaveKey | undefined;
  private readonly build: VcsBuild;
  private readonly pairs: readonly FieldPair[];
  private console: FullConsole;

  constructor(build: VcsBuild, root: string) {
    this.build = build;
    this.pairs = pairFields(build, root);
    this.saveKey = build.report.controllers[1] === "savekey" ? new SaveKey() : undefined;
    const { rowHeights, sprites, isMirrored } = build.program.settings;
    bindSettings({
      ...createInitialSettings(rowHeights),
      sprites,
      isMirrored,
      usage: { isUsed: () => true, isStored: () => true },
    });
    this.console = this.createConsole();
    this.runStartUp();
  }

  /** The frames since power-on. The first is the start-up, which runs none of the game's callbacks. */
  get frames(): number {
    return this.console.atari.frames;
  }

  /** Returns the NTSC colour of the last picture at pixel `x` of scanline `line`, which is from 0 to 191. */
  getPixel(x: number, line: number): number {
    return this.console.atari.pixels[line * SCREEN_WIDTH + x];
  }

  switchOn(): void {
    this.console = this.createConsole();
    this.runStartUp();
  }

  hold(...keys: Key[]): void {
    const unknownKey = keys.find((key) => !isKey(key));
    if (unknownKey !== undefined) throw new RangeError(`hold: ${unknownKey} is not a key; expected a key of a replay`);
    this.console.atari.holdKeys(keys);
  }

  /** Holds `keys` for two frames, and releases them for one. */
  press(...keys: Key[]): void {
    this.hold(...keys);
    this.step(2);
    this.hold();
    this.step();
  }

  /** Throws a `RangeFault` if the cartridge stops. */
  step(frameCount = 1): void {
    this.copyStoresToConsole();
    for (let frame = 0; frame < frameCount; frame++) this.runFrame();
    this.copyRamFromConsole();
  }

  /** Returns the number of frames that it ran. Throws after `frameLimit` frames. */
  stepUntil(isDone: () => boolean, frameLimit = 3600): number {
    for (let frameCount = 0; frameCount <= frameLimit; frameCount++) {
      if (isDone()) return frameCount;
      this.step();
    }
    throw new Error(`stepUntil: the condition is still false after ${frameLimit} frames`);
  }

  /** Switches the console on again, and plays the replay `text`. */
  replay(text: string): void {
    const replay = parseReplay(text, "replay");
    this.switchOn();
    for (const keys of iterateFrameKeys(replay, getReplayLength(replay)).drop(this.frames)) {
      this.hold(...keys);
      this.runFrame();
    }
    this.copyRamFromConsole();
  }

  private runFrame(): void {
    this.console.atari.runFrame();
    const [fault] = this.console.listFaults();
    if (fault) throw new RangeFault(`${fault.source.file}:${fault.source.line}: ${fault.cause}`);
  }

  private createConsole(): FullConsole {
    return powerOnConsole(this.build.linked, "ntsc", this.saveKey);
  }

  private runStartUp(): void {
    this.console.atari.runFrame();
    this.copyRamFromConsole();
  }

  private copyRamFromConsole(): void {
    for (const pair of this.pairs) {
      const { built, native, variable } = pair;
      for (const [index, initialCell] of built.cells.entries()) {
        const cell =
          variable && index < variable.length ? readCell(this.console.atari, variable, index) : Number(initialCell);
        native.cells[index] = native.type.kind === "flag" ? cell !== 0 : convertOption(cell, built, native, true);
      }
      pair.lastCells = [...native.cells];
    }
  }

  private copyStoresToConsole(): void {
    for (const { built, native, variable, lastCells } of this.pairs) {
      for (const index of built.cells.keys().filter((position) => native.cells[position] !== lastCells[position])) {
        const cell = convertOption(Number(native.cells[index]), native, built, false);
        if (!variable?.width || cell < 0)
          throw new RangeError(
            `the test has set the field ${native.name} to a value that the cartridge cannot hold, because the game never stores it`,
          );
        writeCell(this.console.atari, variable, index, cell);
      }
    }
  }
}

/** Converts `cell` between two instances of an `openOneOf` field. Returns -1 if `to` lacks the option and `canAdd` is false. */
function convertOption(cell: number, from: Field, to: Field, canAdd: boolean): number {
  const [{ options = [] }, target] = [from.type as IntegerType, to.type as IntegerType];
  if (!target.addOption) return cell;
  const findIndex = (): number =>
    (target.options ?? []).findIndex((option) => getOptionKey(option) === getOptionKey(options[cell]));
  const isMatch = (kernel: object): boolean => getOptionKey(kernel) === getOptionKey(options[cell]);
  if (canAdd && findIndex() < 0)
    target.addOption([arcadeKernel, multiSpriteKernel, textKernel, ...definedKernels].find(isMatch) ?? options[cell]);
  return findIndex();
}
