/** Runs a game's ROM and its TypeScript together, and checks every frame. */
import type { BotGameInfo } from "../../../src/adventure/bot/game-info.ts";
import { createBootedCpu } from "../../../src/adventure/bot/game-info.ts";
import { StateReader } from "../../../src/adventure/bot/state-reader.ts";
import type { Cartridge } from "../../../src/adventure/build.ts";
import { findDifferentCell } from "../../../src/adventure/debug/compare.ts";
import { emulateEmptyPort } from "../../../src/adventure/debug/native-runner.ts";
import type * as displayModule from "../../../src/adventure/display/index.ts";
import { createSnapshot } from "../../../src/compiler/load/snapshot.ts";
import { getLibraryFileName } from "../../../src/diagnostics/source-location.ts";
import { CpuHaltError, type FastCpu } from "../../../src/emulator/fast-cpu.ts";
import { getKeyBits, type Key } from "../../../src/emulator/keys.ts";
import { type Machine, type Slot, writeCell } from "../../../src/emulator/machine.ts";
import { RangeFault } from "../../../src/lang/index.ts";
import { createBoundChecker, WindowRunner } from "../cycle-bounds.ts";

/** Node and the ROM stopped in the same frame, at a check that the build reports. */
export class ReportedFault extends Error {}

function captureError(action: () => void): unknown {
  try {
    action();
    return undefined;
  } catch (error) {
    return error;
  }
}

/** The Node side is the loader's instance of the modules, so that games leave nothing behind in the process. */
export class LockstepMachine implements Machine {
  readonly reader: StateReader;
  readonly cpu: FastCpu;
  /** The key bits of every frame since the last power-on, except the start-up frame. */
  keyLog: number[] = [];
  private readonly game: Cartridge;
  private readonly runNodeFrame: () => void;
  private readonly restoreInitialState: () => void;
  private readonly checkTiming: (ram: Uint8Array) => void;
  private readonly pairs: Parameters<typeof findDifferentCell>[1];
  private keyBits = 0;

  constructor(game: Cartridge, gameInfo: BotGameInfo) {
    const { loader, engine, linked, program, report } = game;
    this.game = game;
    this.cpu = createBootedCpu(gameInfo);
    this.reader = new StateReader(gameInfo, this.cpu.bus);
    const { runFrame } = loader.importModule(getLibraryFileName("adventure/display/index.ts")) as typeof displayModule;
    this.runNodeFrame = () => runFrame(engine, this.keyBits, () => emulateEmptyPort(engine.state));
    const fields = loader.registry.listFields();
    this.pairs = linked.code.variables.flatMap((variable) => {
      const { field } = variable;
      return field && fields.includes(field) && field.type.kind !== "script" ? { variable, nativeField: field } : [];
    });
    const initialRam = this.cpu.ram.slice();
    const initialCells = fields.map(({ cells }) => [...cells]);
    const restoreVariables = createSnapshot(loader);
    this.restoreInitialState = () => {
      restoreVariables();
      this.cpu.ram.set(initialRam);
      for (const [index, { cells }] of fields.entries()) Object.assign(cells, initialCells[index]);
    };

    const board = new WindowRunner(game);
    const timings = program.listScenarios().flatMap((scenario) =>
      linked.target.windows
        .filter(({ entry }) => entry === (scenario.entry ?? entry))
        .map((window) => ({
          scenario,
          window,
          bound: { cycles: report.time.scenarios[scenario.name][window.name] },
        })),
    );
    const checkFrame = createBoundChecker(game, board, timings);
    this.checkTiming = (ram) => {
      board.ram.set(ram);
      writeCell(board, gameInfo.debugMap.variables.input_keys as Slot, 0, this.keyBits);
      const describeMismatch = checkFrame();
      if (describeMismatch) throw new Error(describeMismatch());
    };
  }

  get frames(): number {
    return this.keyLog.length + 1;
  }

  switchOn(): void {
    this.restoreInitialState();
    this.keyLog = [];
  }

  holdKeys(keys: readonly Key[]): void {
    this.keyBits = getKeyBits(keys);
  }

  runFrame(): void {
    this.runFrameWithKeys(this.keyBits);
  }

  /** Throws a `ReportedFault`, or an `Error` that names the broken claim. */
  runFrameWithKeys(keyBits: number): void {
    this.keyBits = keyBits;
    this.keyLog.push(keyBits);
    const previousRam = this.cpu.ram.slice();
    const nodeError = captureError(this.runNodeFrame);
    const romError = captureError(() => this.cpu.runFrameWithKeys(keyBits));
    if (nodeError || romError) {
      const isReported =
        romError instanceof CpuHaltError && this.game.report.checks.some(({ code }) => code === romError.faultCode);
      if (isReported && nodeError instanceof RangeFault) throw new ReportedFault(nodeError.message);
      throw new Error(`unreported fault: in Node ${nodeError ?? "none"}; on the ROM ${romError ?? "none"}`);
    }
    const difference = findDifferentCell(this.cpu, this.pairs);
    if (difference) throw new Error(`Node and the ROM differ: ${JSON.stringify(difference)}`);
    this.checkTiming(previousRam);
  }

  peek(address: number): number {
    return this.cpu.peek(address);
  }

  poke(): never {
    throw new Error("LockstepMachine.poke: only key input may change the state");
  }
}
