/**
 * The arcade kernel. One iteration of its loop is two scanlines of exactly 76 cycles, with no WSYNC. The playfield is
 * reflected, so its right half needs PF2 to be rewritten on cycle 48 exactly.
 */
import { asm } from "../../m6502/parse.ts";
import type { Statement } from "../../m6502/statement.ts";
import { emitDelay } from "../../vcs/kernel-macros.ts";
import { countMaxLines, emitDelayLoop, type KernelAssembly, type KernelContext } from "./context.ts";
import {
  emitPictureEnd,
  emitPictureStart,
  emitPlayerSetup,
  emitPositioning,
  emitRowLookup,
  emitSlotSetup,
  emitSlots,
  isScrolled,
  MISSILE_COLOUR_LOAD,
  OBJECT_SCRATCH,
} from "./objects.ts";

/** Emits the 7 cycles that write the playfield's first byte, or 8 if `isPadded`. */
const emitFirstByte = (context: KernelContext, isPadded = false): Statement[] =>
  context.isUsed("playfield")
    ? asm`lda playfield_left,x\nsta${isPadded ? ".w" : ""} PF1 ; @..27`
    : emitDelay(isPadded ? 8 : 7);

/** Emits cycles 27 to 48 of a scanline. */
const emitOtherBytes = (context: KernelContext): Statement[] =>
  context.isUsed("playfield")
    ? asm`
        lda playfield_left+1,x
        sta PF2             ; @34
        lda playfield_right+1,x
        sta PF1             ; @41
        lda playfield_right,x
        sta PF2             ; @48
`
    : emitDelay(21);

/** Takes 21 cycles, or 22 if `isEarly`. */
const emitPlayerRow = (index: number, isEarly = false): Statement[] => asm`
        cpy${isEarly ? ".w" : ""} toady_limit+${index}
        bcc .skip${index}   ; @page
        lda (toady_shape${index}),y ; @page
        sta GRP${index}
        lda (toady_colours${index}),y ; @page
        sta COLUP${index}   ; @${index === 0 ? 75 : 20}
`;

const SKIP_PLAYER_0 = asm`
.skip0:
        cpy player0_y
        bne .clear0         ; @page
        asl toady_limit
        nop
        jmp .player1
.clear0:
        lda #0
        sta.w GRP0
        jmp .player1
`;

/** Player 0 and the ball are delayed until GRP1 is written, so every path writes it. Its activation has no cycles left to rejoin the loop. */
const emitPlayer1Skip = (context: KernelContext): Statement[] => asm`
.idle1:
        ${emitFirstByte(context, true)}
        jmp .otherBytes
.skip1:
        lda #0
        sta GRP1
        cpy player1_y
        bne .idle1          ; @page
        asl toady_limit+1
        ${emitFirstByte(context)}
        ${emitOtherBytes(context)}
        dey
        bpl .unit           ; @page
`;

function emitLoop(context: KernelContext, slots: Statement[][], players: readonly number[]): Statement[] {
  // With row colours, their slot looks the row up.
  const hasLookup = context.isUsed("playfield") && !context.rowColours;
  const isEarly = hasLookup && isScrolled(context);
  return asm`
.unit:                      ; @53
        ${slots}
        ${emitFirstByte(context, true)}
        ${emitOtherBytes(context)}
        ${hasLookup ? emitRowLookup(context) : []}
        ${emitDelay(hasLookup ? (isEarly ? 0 : 2) : 6)}
        ${players.includes(0) ? emitPlayerRow(0, isEarly) : emitDelay(isEarly ? 22 : 21)}
.player1:                   ; @75
        ${players.includes(1) ? emitPlayerRow(1) : asm`lda #0\nsta GRP1\n${emitDelay(16)}`}
        ${emitFirstByte(context)}
.otherBytes:                ; @27
        ${emitOtherBytes(context)}
        dey
        bpl .unit           ; @page
`;
}

export function createArcadeKernel(context: KernelContext): KernelAssembly {
  const players = ([0, 1] as const).filter((index) => context.isUsed(`player${index}`));
  const missiles = (["ball", "missile0", "missile1"] as const).filter((name) => context.isUsed(name));
  const objects = [...players.map((index) => `player${index}` as const), ...missiles];
  const emitMissileColour = (index: 0 | 1): Statement[] =>
    missiles.includes(`missile${index}`)
      ? asm`${players.includes(index) ? MISSILE_COLOUR_LOAD : asm`lda #$0e`}\nsta COLUP${index}`
      : [];
  const setup = asm`
toady_arcade:
        ${([0, 1] as const).map((index) => [...(players.includes(index) ? emitPlayerSetup(context, index) : []), ...emitMissileColour(index)])}
        ${emitSlotSetup(context, missiles)}
        jmp toady_arcadePositions
`;
  const slots = emitSlots(context, "arcadeKernel", missiles, 3);
  const needsFirstRow = context.isUsed("playfield") && !context.rowColours;
  const firstRowCycles = needsFirstRow ? 4 + Number(isScrolled(context)) : 0;
  return {
    entryLabel: "toady_arcade",
    setupLines: countMaxLines(setup) + objects.length + 2,
    scratch: OBJECT_SCRATCH,
    createSections: (emitWait) =>
      [
        setup,
        asm`
toady_arcadePositions:
        ${emitPositioning(objects)}
        ${emitPictureStart(emitWait)}
        ${emitDelayLoop(5, ".delay")}
.delayed:                   ; @from 41
        ${needsFirstRow ? emitRowLookup(context) : []}
        ${emitDelay(9 - firstRowCycles)}
        jmp toady_arcadeLoop__unit
`,
        asm`
toady_arcadeLoop:
        ${players.includes(1) ? [...emitPlayer1Skip(context), ...asm`jmp toady_arcadeEnd`] : []}
        ${emitLoop(context, slots, players)}
        jmp toady_arcadeEnd
        ${players.includes(0) ? SKIP_PLAYER_0 : []}
`,
        asm`
toady_arcadeEnd:
        ${emitPictureEnd(context, players, missiles)}
`,
      ].map((statements, index) => ({ name: "arcade kernel", bank: 0, lead: index > 0 ? 0 : undefined, statements })),
  };
}
