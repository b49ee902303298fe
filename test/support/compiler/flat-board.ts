/** A 6502 with flat memory, as in a dasm project that includes the output of the `compile` command. */
import { FAULT_LABEL } from "../../../src/compiler/machine-code.ts";
import type { Assembly } from "../../../src/m6502/assembly.ts";
import { type Bus, callSubroutine } from "./cpu.ts";
import type { Board } from "./cpu-machine.ts";
import { createSeededRandom } from "./random.ts";

/** Only the stack and the addresses in `variables` are writable. The code can come from any compiler. */
export function createFlatBoard(
  { bytes, symbols }: Pick<Assembly, "bytes" | "symbols">,
  origin: number,
  variables: Iterable<number>,
): Board {
  const writable = new Uint8Array(0x200).fill(1, 0x100);
  for (const address of variables) writable[address] = 1;
  const memory = new Uint8Array(0x10000);
  const bus: Bus = {
    read: (address) => memory[address],
    write(address, value) {
      if (!writable[address]) throw new Error(`wrote to $${address.toString(16)}, which is not a variable's address`);
      memory[address] = value;
    },
  };
  const random = createSeededRandom(2);
  for (let address = 0; address < writable.length; address++) memory[address] = random(256);
  memory.set(bytes, origin);
  const stopAt = symbols.get(FAULT_LABEL);
  return {
    memory,
    callEntry(entry) {
      const address = symbols.get(entry);
      if (address === undefined) throw new Error(`undefined label ${entry}`);
      const { cycles, stopped, a, s, flags } = callSubroutine(bus, address, stopAt, 0xfd, random);
      if (!stopped && (s !== 0xff || flags & 8))
        throw new Error("the call returned with an unbalanced stack or in decimal mode");
      return { cycles, fault: stopped ? a : undefined };
    },
  };
}
