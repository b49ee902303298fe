/** Checks the frames of a linked game against its timing scenarios and their cycle bounds. */
import type { LinkedGame } from "../../src/adventure/build.ts";
import { createDebugMap } from "../../src/adventure/debug/debug-map.ts";
import { BLANK_SCREEN } from "../../src/adventure/display/index.ts";
import { Bus } from "../../src/emulator/bus.ts";
import { BareCpu } from "../../src/emulator/cpu.ts";
import { type Machine, readCell, type Slot } from "../../src/emulator/machine.ts";
import type { TimingWindow } from "../../src/m6502/target.ts";
import { getScenarioConstraints } from "../../src/toolchain/scenario-constraints.ts";
import { findEntryCallSites, type WindowTiming } from "../../src/toolchain/timing-check.ts";

/** Runs the logic windows, and nothing else, on a cycle-exact CPU. */
export class WindowRunner implements Pick<Machine, "peek" | "poke"> {
  readonly ram: Uint8Array;
  private readonly bus: Bus;
  private readonly cpu: BareCpu;
  private readonly calls: Map<TimingWindow, { address: number; bank: number }>;
  private readonly fault: number;

  constructor({ linked }: LinkedGame) {
    const { assembly, flow, target } = linked;
    this.bus = new Bus(assembly.bytes, target.scheme);
    this.ram = this.bus.ram;
    const callSites = target.windows.map((window) => [window, findEntryCallSites(window, linked)[0]] as const);
    this.calls = new Map(
      callSites.map(([window, lineIndex]) => [
        window,
        { address: flow.getLine(lineIndex).address, bank: flow.getBank(lineIndex) },
      ]),
    );
    this.fault = assembly.symbols.get(target.fault) ?? Number.NaN;
    this.cpu = new BareCpu({
      read: (address) => {
        // An RTS just before the handler reads its first byte, but never its second.
        if (address === this.fault + 1) throw new RangeError("a range fault");
        return this.bus.read(address);
      },
      write: (address, value) => this.bus.write(address, value),
    });
  }

  peek(address: number): number {
    return this.bus.peek(address);
  }

  poke(address: number, value: number): void {
    this.bus.poke(address, value);
  }

  runWindow(window: TimingWindow): number {
    const { address, bank } = this.calls.get(window) ?? { address: 0, bank: 0 };
    this.bus.bank = bank;
    return this.cpu.callRoutine(address, { stopAddress: address + 3, registers: { s: 0xff } }).cycles;
  }
}

export type WindowBound = Pick<WindowTiming, "scenario" | "window"> & { readonly bound: { readonly cycles: number } };

/**
 * Returns a function that runs one frame on `board`, and throws if a window exceeds its bound. If a window's state
 * matches no scenario, the function stops there, and returns a function that describes the mismatch.
 */
export function createBoundChecker<Timing extends WindowBound>(
  game: LinkedGame,
  board: WindowRunner,
  timings: readonly Timing[],
): (onWindow?: (timing: Timing, cycles: number) => void) => (() => string) | undefined {
  const { code } = game.linked;
  const screenSlot = createDebugMap(game).display.screen as Slot;
  const cases = timings.map((timing) => ({ timing, bytes: getScenarioConstraints(timing.scenario, code) }));
  let recentCases: typeof cases = [];

  /** Describes the variables that exclude the current state from the closest scenarios. */
  function describeMismatch(entry: string): string {
    const mismatches = cases
      .filter(({ timing }) => timing.window.entry === entry)
      .map(({ bytes }) => bytes.filter(([address, values]) => !values.includes(board.peek(address))));
    const getVariableName = (address: number): string | undefined =>
      code.variables.find((candidate) => address >= candidate.address && address < candidate.address + candidate.length)
        ?.name;
    const minMismatchCount = Math.min(...mismatches.map(({ length }) => length));
    const descriptions = mismatches
      .filter(({ length }) => length === minMismatchCount)
      .map((bytes) => bytes.map(([address]) => `${getVariableName(address)} = ${board.peek(address)}`).join(" and "));
    return `no scenario covers ${entry} with ${[...new Set(descriptions)].join(", or ")}`;
  }

  return (onWindow) => {
    for (const entry of ["onVerticalBlank", "onBlankFrame", "onOverscan"]) {
      if (entry === "onBlankFrame" && readCell(board, screenSlot) !== BLANK_SCREEN) continue;
      const matchesState = ({ timing, bytes }: (typeof cases)[number]): boolean =>
        timing.window.entry === entry && bytes.every(([address, values]) => values.includes(board.peek(address)));
      const matchingCase = recentCases.find(matchesState) ?? cases.find(matchesState);
      if (!matchingCase) return () => describeMismatch(entry);
      if (!recentCases.includes(matchingCase)) recentCases = [matchingCase, ...recentCases.slice(0, 7)];
      const { window, scenario, bound } = matchingCase.timing;
      const cycles = board.runWindow(window);
      if (cycles > bound.cycles)
        throw new Error(`${entry} took ${cycles} in ${scenario.name}, over its bound of ${bound.cycles}`);
      onWindow?.(matchingCase.timing, cycles);
    }
    return undefined;
  };
}
