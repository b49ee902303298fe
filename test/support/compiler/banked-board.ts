/**
 * An F4SC-like cartridge with very small banks, so that small programs make far calls. Its bus throws on invalid
 * access.
 */
import { ADDRESS_MASK, Bus, listRamAddresses, Region } from "../../../src/emulator/bus.ts";
import type { LinkedProgram } from "../../../src/linker/link.ts";
import { asm } from "../../../src/m6502/parse.ts";
import { INITIALISER, type MemoryMap, type Target } from "../../../src/m6502/target.ts";
import { UnboundedLoopError, WcetAnalyser } from "../../../src/m6502/timing/wcet.ts";
import { createHotspotScheme } from "../../../src/vcs/cartridge-schemes.ts";
import { callSubroutine } from "./cpu.ts";
import { type Board, listVariableAddresses } from "./cpu-machine.ts";
import { createSeededRandom } from "./random.ts";

const BANK_COUNT = 8;
const WRITE_PORT = 0x1000;
const READ_PORT = 0x1080;
const ROM_START = 0x1100;
/** The driver stores a fault's code here. */
const FAULT_PORT = 0x2f;
const JSR_CYCLES = 6;

export const createBankedMemoryMap = (zeroPageBytes: number): MemoryMap => ({
  zeroPage: { start: 0x100 - zeroPageBytes, size: zeroPageBytes },
  splitPort: { write: WRITE_PORT, read: READ_PORT, size: 128 },
});

/**
 * The hotspots directly follow the `usableBytes` of each bank, so code is adjacent both to them and to the RAM ports.
 */
export function createBankedTarget(memory: MemoryMap, entries: readonly string[], usableBytes: number): Target {
  const calls = [INITIALISER, ...entries].map((entry) => `test_${entry}:\njsr ${entry}\njsr test_done`);
  const statements = asm`
    test_reset:
      ${calls.join("\n")}
      jmp test_reset
    test_fault:
      sta ${FAULT_PORT}
      jmp test_done
    test_done:
      rts`;
  return {
    memory,
    scheme: createHotspotScheme({
      name: "test",
      bankCount: BANK_COUNT,
      firstHotspot: 0x1000 + Math.min(0x100 + usableBytes, 0xff4),
      ram: memory.splitPort,
    }),
    symbols: new Map(),
    sections: [{ name: "the test's driver", statements, bank: 0 }],
    source: { file: "test.ts", line: 1, column: 1 },
    reset: "test_reset",
    fault: "test_fault",
    windows: [],
  };
}

/** Returns a lookup of each entry's worst-case cycle count for any RAM contents, including the driver's next `jsr`. */
function createBoundLookup({ flow, code, target }: LinkedProgram): (entry: string) => number {
  const arrays = code.variables.map(({ address, length, width }) => ({ address, size: length * width }));
  const timer = new WcetAnalyser({ flow, memory: target.memory, arrays, stopLabel: target.fault });
  const boundCache = new Map<string, number>();
  const computeBound = (entry: string): number => {
    try {
      return timer.computeCallBound(flow.getLabelIndex(`test_${entry}`) + 1, []).cycles + JSR_CYCLES;
    } catch (error) {
      if (error instanceof UnboundedLoopError) return Infinity;
      throw error;
    }
  };
  return (entry) => boundCache.get(entry) ?? (boundCache.set(entry, computeBound(entry)).get(entry) as number);
}

/** Returns a board that runs `linked`, and that throws if a call exceeds its worst-case cycle bound. */
export function createBankedBoard(linked: LinkedProgram): Board {
  const {
    assembly: { bytes, symbols },
    code,
    target,
  } = linked;
  const getCycleBound = createBoundLookup(linked);
  const random = createSeededRandom(3);
  const memory = Uint8Array.from({ length: ROM_START }, (_, address) =>
    address < 0x100 || address >= READ_PORT ? random(256) : 0,
  );
  const isVariable = new Uint8Array(ROM_START);
  for (const address of listVariableAddresses(code)) isVariable[address] = 1;
  // `bus` decodes addresses and switches banks. The bytes of RAM are in `memory`, as `Board` requires.
  const bus = new Bus(bytes, target.scheme, { readRegister: () => random(256), writeRegister() {} });
  const ramAddresses = listRamAddresses(target.scheme);
  let fault: number | undefined;
  /** The last two bytes read, as an operand. */
  let operand = 0;
  /** An indexed store first makes a dummy read of its address, which is harmless only because the write follows it. */
  let portRead = 0;

  const throwBusError = (description: string, address: number): never => {
    throw new Error(`${description} $${address.toString(16)}, in bank ${bus.bank}`);
  };
  const checkPortRead = (writtenAddress?: number): void => {
    if (portRead && portRead !== writtenAddress) throwBusError("read the write port at", portRead);
    portRead = 0;
  };
  function readByte(address: number): number {
    const region = bus.getRegion(address);
    if (region === Region.RamWritePort) portRead = address;
    if (region === Region.Hotspot && (operand & ADDRESS_MASK) !== address)
      throwBusError("unintended access to the hotspot at", address);
    return region < Region.Rom ? memory[ramAddresses[bus.getRamIndex(address)]] : bus.read(address);
  }
  const checkedBus: Pick<Bus, "read" | "write"> = {
    read(address) {
      checkPortRead();
      const value = readByte(address & ADDRESS_MASK);
      operand = (operand >> 8) | (value << 8);
      return value;
    },
    write(fullAddress, value) {
      const address = fullAddress & ADDRESS_MASK;
      checkPortRead(address);
      const isStack = address >> 8 === 1;
      const region = bus.getRegion(address);
      const isWritable = region === Region.RamWritePort || (region === Region.RiotRam && address < 0x200);
      const cell = ramAddresses[bus.getRamIndex(address)];
      if (address === FAULT_PORT) fault = value;
      else if (isStack && isWritable && isVariable[cell]) throwBusError("the stack overwrote the variable at", cell);
      else if (!isWritable || (!isStack && !isVariable[cell]))
        throwBusError("write to the non-variable address", address);
      else memory[cell] = value;
    },
  };
  return {
    memory,
    callEntry(entry) {
      [bus.bank, portRead] = [0, 0];
      fault = undefined;
      const { cycles } = callSubroutine(
        checkedBus,
        symbols.get(`test_${entry}`) ?? 0,
        symbols.get("test_done"),
        0xff,
        random,
      );
      if (fault === undefined && cycles > getCycleBound(entry))
        throw new Error(`took ${cycles} cycles, but its bound is ${getCycleBound(entry)}`);
      return { cycles, fault };
    },
  };
}
