/** Runs IR in the interpreter, before the back end or between its passes. */
import { Interpreter, ProgramFaultError } from "../../../src/compiler/ir/interpret.ts";
import type { Program } from "../../../src/compiler/ir/types.ts";
import type { Machine } from "./contract.ts";
import type { VisibleField } from "./test-program.ts";

export function createIrMachine(program: Program, fields: readonly VisibleField[]): Machine {
  const regions = fields.map(({ key, field }) => {
    const region = program.state.find((candidate) => candidate.field === field);
    if (!region) throw new Error(`the exported field ${key} has no region`);
    return region;
  });
  let interpreter = new Interpreter(program);
  return {
    powerOn() {
      interpreter = new Interpreter(program);
    },
    writeState(values) {
      let offset = 0;
      for (const region of regions) {
        const cells = interpreter.getCells(region);
        for (let i = 0; i < cells.length; i++) cells[i] = values[offset++];
      }
    },
    readState: () => regions.flatMap((region) => interpreter.getCells(region)),
    callEntry(entry) {
      const func = program.entries.find(({ name }) => name === entry);
      if (!func) throw new Error(`undefined entry ${entry}`);
      try {
        interpreter.callFunction(func);
        return undefined;
      } catch (error) {
        if (error instanceof ProgramFaultError) return [error.fault];
        throw error;
      }
    },
  };
}
