/** Compiles a benchmark program with toady2600, in the same way as the `compile` command. */

import type { MachineCode, OptimisationLevel } from "../src/compiler/machine-code.ts";
import { createFlatProgram } from "../src/linker/flat.ts";
import { assembleStatements } from "../src/m6502/assemble.ts";
import { compileRoutines } from "../src/toolchain/compile-routines.ts";
import { formatAssemblyListing } from "../test/support/compiler/compare.ts";
import { createCpuMachine, listVariableAddresses } from "../test/support/compiler/cpu-machine.ts";
import { createFlatBoard } from "../test/support/compiler/flat-board.ts";
import { MAIN_FILE } from "../test/support/compiler/test-program.ts";
import { type Benchmark, type Measurement, ORIGIN, runBenchmark } from "./suite.ts";

const TOADY_RAM = 0x80;

export interface CompiledBenchmark {
  formatListing(): string;
  measureCode(): Measurement;
}

const relocateVariables = (code: MachineCode): MachineCode => ({
  ...code,
  symbols: new Map([...code.symbols].map(([name, address]) => [name, TOADY_RAM + address])),
  variables: code.variables.map((variable) => ({ ...variable, address: TOADY_RAM + variable.address })),
});

export function compileBenchmark(
  benchmark: Benchmark,
  optimize: OptimisationLevel,
  checked: boolean,
  isIterative = true,
): CompiledBenchmark {
  const { files } = benchmark;
  const code = relocateVariables(
    compileRoutines(
      MAIN_FILE,
      { readProjectFile: (path) => files[path] },
      { optimize, checked, isIterative, hostSetsExports: true },
    ).code,
  );
  const assembly = assembleStatements(createFlatProgram(code), { address: ORIGIN });
  const fields = benchmark.fields.map((visible) => ({
    ...visible,
    field: code.variables.find(({ name }) => name === `m_${visible.key}`)?.field ?? visible.field,
  }));
  return {
    formatListing: () => formatAssemblyListing(assembly, files),
    measureCode: () =>
      runBenchmark(
        benchmark,
        createFlatBoard(assembly, ORIGIN, listVariableAddresses(code)),
        (board) => createCpuMachine(board, code, fields),
        assembly.bytes.length,
      ),
  };
}
