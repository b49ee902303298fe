/** A minimal target, and synthetic machine code to link for it. */

import { RandomBytes } from "../../src/emulator/random.ts";
import { resolveAddressingModes } from "../../src/m6502/assemble.ts";
import { asm } from "../../src/m6502/parse.ts";
import { F4SC } from "../../src/vcs/cartridge-schemes.ts";

export const RESULT_ADDRESS = 0x80;

export function createTestTarget(sections = [], scheme = F4SC) {
  const main = asm`
    reset:  cld
            ldx #$ff
            txs
    .frame: lda #2
            sta 0
            lda #0
            sta 0
            tax
            tay
            clc
            jsr run
            sta ${RESULT_ADDRESS}
            stx ${RESULT_ADDRESS + 1}
            sty ${RESULT_ADDRESS + 2}
            jmp .frame
    fault:  jmp fault`;
  return {
    memory: { zeroPage: { start: 0x80, size: 128 }, splitPort: scheme.ram },
    scheme,
    symbols: new Map(),
    sections: [{ name: "main", statements: main, bank: 0 }, ...sections],
    source: { file: "game.ts", line: 1, column: 1 },
    reset: "reset",
    fault: "fault",
    windows: [{ name: "frame", entry: "run", cycles: 2000 }],
    conflictingSignatures: [{ bytes: [...Buffer.from("LENIN")], minCount: 1 }],
  };
}

export const createRoutine = (name, body, { tables = [], calls = [] } = {}) => ({
  name,
  statements: resolveAddressingModes(asm`${name}:\n${body}`, new Map()),
  tables,
  calls: new Map(calls),
});

export const createTable = (name, length, lead = 0) => ({
  name,
  lead,
  bytes: Array.from({ length }, (_, i) => (i * 37 + length) & 255),
});

export const emitFiller = (length) => [{ kind: "data", bytes: Array.from({ length }, () => 2) }];

export const createMachineCode = (routines, variables = []) => ({
  routines,
  variables,
  symbols: new Map(),
  faults: [],
  resumePoints: [],
});

/**
 * Generates a call tree of about `totalBytes` bytes. Each routine mixes A, X, Y, the carry and its tables into the
 * result, so that any corruption in a far call changes the return value of `run`.
 */
export function generateRoutines(seed, totalBytes) {
  const random = new RandomBytes(seed);
  const getRandomInt = (limit) => (random.nextByte() * 256 + random.nextByte()) % limit;
  const sharedTables = [createTable("shared0", 40, 30), createTable("shared1", 16)];
  const helper = createRoutine("helper", asm`adc #7\niny\nrts`);
  const drafts = [];
  for (let size = 0; size < totalBytes;) {
    const name = drafts.length === 0 ? "run" : `part${drafts.length}`;
    const ownTables =
      getRandomInt(3) === 0
        ? [
            createTable(
              `${name}_table`,
              16 + getRandomInt(getRandomInt(6) === 0 ? 900 : 100),
              getRandomInt(2) * getRandomInt(200),
            ),
          ]
        : [];
    const draft = {
      name,
      tables: [...ownTables, ...(getRandomInt(8) === 0 ? [sharedTables[getRandomInt(2)]] : [])],
      callees: [],
      padding: getRandomInt(getRandomInt(8) === 0 ? 700 : 120),
    };
    if (drafts.length > 0) drafts[getRandomInt(drafts.length)].callees.push(name);
    if (getRandomInt(4) === 0) draft.callees.push("helper");
    drafts.push(draft);
    size +=
      21 + 3 * draft.callees.length + draft.padding + 11 * draft.tables.length + (ownTables[0]?.bytes.length ?? 0);
  }
  const routines = drafts.map(({ name, tables, callees, padding }) => {
    const tableReads = tables.map(
      (table) => asm`
      pha
      and #15
      clc
      adc #${table.lead}
      tay
      pla
      eor ${table.name}-${table.lead},y`,
    );
    const tailCallee = getRandomInt(2) === 0 ? callees.at(-1) : undefined;
    const calls = callees.slice(0, tailCallee ? -1 : undefined).map((callee) => asm`jsr ${callee}`);
    const body = asm`
              adc #${getRandomInt(256)}
              sty $84
              eor $84
              inx
              ${tableReads}
              ldy #2
      .loop: rol
              dey
              bne .loop
              tay
              ${calls}
              ${tailCallee ? asm`jmp ${tailCallee}` : asm`rts`}
              ${emitFiller(padding)}`;
    return createRoutine(name, body, {
      tables,
      calls: callees.map((callee) => [callee, getRandomInt(4) === 0 ? 4 : 0.1]),
    });
  });
  return [...routines, helper];
}
