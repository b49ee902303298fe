/** Joins a game's kernels to the frame loop. */
import { asm } from "../m6502/parse.ts";
import type { Statement } from "../m6502/statement.ts";
import type { CartridgeScheme, Section, Target } from "../m6502/target.ts";
import { GAME_SOURCE } from "../toolchain/load-project.ts";
import { emitWaitUntilLine, KERNEL_ENTER } from "../vcs/frame-loop.ts";
import { OVERSCAN_LINE } from "../vcs/hardware.ts";
import { emitTable } from "../vcs/kernel-macros.ts";
import { SAVEKEY_STEP_LABEL } from "../vcs/kernels/savekey.ts";
import { createVcsTarget } from "../vcs/target.ts";
import type { Tv } from "../vcs/tv.ts";
import { type KernelAssembly, PICTURE_LINE } from "./kernels/context.ts";

export type Controller = "joystick" | "genesis" | "paddles" | "savekey";

export interface KernelTargetOptions {
  readonly tv: Tv;
  /** In the order of the options of `screen.kernel`. */
  readonly kernels: readonly KernelAssembly[];
  /** The device in the left port and in the right port. */
  readonly controllers: readonly Controller[];
  /** Returns the data that the kernels share. `isReferenced` tests whether they use a symbol. */
  readonly createSharedSections: (isReferenced: (symbol: string) => boolean) => Section[];
}

export interface KernelTarget {
  /** Every symbol that the assembly references. */
  readonly symbols: ReadonlySet<string | undefined>;
  readonly createTarget: (scheme: CartridgeScheme) => Target;
}

/** One step of the SaveKey driver ends within this many scanlines. */
const SAVEKEY_LINES = 7;

/** The number of tests of the dispatch that fit in a scanline with the jump to a kernel. */
const TESTS_PER_LINE = 6;

/** Stella selects a Genesis pad if the ROM has `BIT INPT4; BPL` and `BIT INPT1; BPL`, or their right-port equivalents. */
const GENESIS_SIGNATURES = [
  [0x24, 0x0c, 0x10, 0x24, 0x09, 0x10],
  [0x24, 0x0d, 0x10, 0x24, 0x0b, 0x10],
];

const listSymbols = (statements: readonly Statement[]): (string | undefined)[] =>
  statements.flatMap((statement) =>
    statement.kind === "instruction"
      ? statement.operand?.symbol
      : statement.kind === "equate"
        ? statement.value.symbol
        : statement.kind === "data"
          ? statement.bytes.map((byte) => Object(byte).symbol)
          : [],
  );

/** Each kernel's variables end at the top of zero page, so two kernels that start with the same ones can share code. */
function allocateScratch(scratchMaps: readonly KernelAssembly["scratch"][]): {
  equates: Statement[];
  byteCount: number;
} {
  const addresses = new Map<string, number>();
  for (const sizes of scratchMaps) {
    let address = 0x100;
    for (const [name, size] of Object.entries(sizes)) {
      address -= size;
      addresses.set(name, address);
    }
  }
  return {
    equates: [...addresses].map(([name, offset]) => ({ kind: "equate", name, value: { offset } })),
    byteCount: 0x100 - Math.min(0x100, ...addresses.values()),
  };
}

export function createKernelTarget(
  { tv, kernels, controllers, createSharedSections }: KernelTargetOptions,
  sharedScratch: KernelAssembly["scratch"],
): KernelTarget {
  const saveKey = controllers.includes("savekey");
  const dumpsPaddles = controllers.includes("paddles");
  const dispatchLines = Math.floor(kernels.length / TESTS_PER_LINE);
  const dispatchLine = PICTURE_LINE - Math.max(...kernels.map(({ setupLines }) => setupLines)) - dispatchLines;
  const kernelLine = dispatchLine - (saveKey ? SAVEKEY_LINES : 0);
  const emitWait = (line: number, label: string): Statement[] => emitWaitUntilLine(line, label, kernelLine);
  const { equates, byteCount } = allocateScratch([sharedScratch, ...kernels.map(({ scratch }) => scratch)]);
  const kernelDispatch = asm`
        ${equates}
        ${saveKey ? asm`jsr ${SAVEKEY_STEP_LABEL}` : []}
${KERNEL_ENTER}:
        ${kernels.length > 1 ? asm`ldx screen_kernel` : []}
        ${kernels.slice(0, -1).map(({ entryLabel }, index) => asm`dex\nbpl .after${index}\njmp ${entryLabel}\n.after${index}:`)}
        jmp ${kernels[kernels.length - 1].entryLabel}
`;
  const kernelSections = kernels.flatMap((kernel) => kernel.createSections(emitWait));
  const kernelSymbols = new Set(listSymbols(kernelSections.flatMap(({ statements }) => statements)));
  const sections: Section[] = [
    ...kernelSections,
    ...createSharedSections((symbol) => kernelSymbols.has(symbol)),
    ...GENESIS_SIGNATURES.flatMap((bytes, port) =>
      controllers[port] === "genesis"
        ? { name: "Genesis pad marker", statements: emitTable(`toady_genesis${port}`, bytes) }
        : [],
    ),
  ];
  return {
    symbols: new Set(listSymbols([...kernelDispatch, ...sections.flatMap(({ statements }) => statements)])),
    createTarget: (scheme) =>
      createVcsTarget({
        ...{ scheme, tv, saveKey, kernelLine, kernelDispatch },
        overscanLine: Math.max(OVERSCAN_LINE, ...kernels.map(({ overscanLine = 0 }) => overscanLine)),
        sections: sections.map(({ bank, ...section }) => ({
          ...section,
          bank: bank && Math.min(bank, scheme.bankCount - 1),
        })),
        source: GAME_SOURCE,
        controller: "none",
        dumpsPaddles,
        scratchBytes: byteCount,
        // The power-on code turns on the latches of the fire buttons, whose first contents are undefined.
        vsyncCode: asm`lda #${dumpsPaddles ? 0x82 : 2}\nsta VBLANK`,
      }),
  };
}
