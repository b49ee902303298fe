/**
 * The multi-sprite kernel. The first scanline of each unit draws the playfield, the missile and the ball, and loads
 * player 0. The second runs one state of a machine that draws player 1, or moves it to the next sprite of the draw list.
 */
import { asm } from "../../m6502/parse.ts";
import type { Statement } from "../../m6502/statement.ts";
import { SCREEN_HEIGHT } from "../geometry.ts";
import { countMaxLines, type KernelAssembly, type KernelContext } from "./context.ts";
import {
  emitBottomLoad,
  emitPictureEnd,
  emitPictureStart,
  emitPlayerSetup,
  emitPointerSetup,
  emitPositioning,
  emitRowLookup,
  emitSlotSetup,
  emitSlots,
  MISSILE_COLOUR_LOAD,
  type MissileName,
  OBJECT_SCRATCH,
} from "./objects.ts";

const SCRATCH = { ...OBJECT_SCRATCH, toady_state: 2, toady_listIndex: 1, toady_position: 1, toady_missileColour: 1 };

/** Emits the first scanline of a unit. Every path ends with `jump`, with player 0's colour in X and the carry set. */
function emitFirstLine(
  context: KernelContext,
  missiles: readonly MissileName[],
  suffix: string,
  jump: string,
): Statement[] {
  const [lateSlot, earlySlot] = emitSlots(context, "multiSpriteKernel", missiles, 2, suffix);
  const playfield = asm`
        ${context.rowColours ? [] : emitRowLookup(context)}
        lda playfield_left,x
        sta PF1             ; @..27
        lda playfield_left+1,x
        sta PF2
`;
  const player = asm`
        cpy toady_limit
        bcc .skip${suffix}  ; @page
        lda (toady_shape0),y ; @page
        sta GRP0
        lax (toady_colours0),y ; @page
        ${jump}
.skip${suffix}:
        ldx toady_missileColour
        cpy player0_y
        beq .activate${suffix} ; @page
        lda #0
        sta GRP0
        sec
        ${jump}
.activate${suffix}:
        asl toady_limit     ; shifts out the set bit 7
        ${jump}
`;
  return asm`
        sta WSYNC           ; @..76
        ${earlySlot}
        ${context.isUsed("playfield") ? playfield : []}
        ${lateSlot}
        ${context.isUsed("player0") ? player : asm`ldx #$0e\nsec\n${jump}`}
`;
}

/** Starts the second scanline of a unit. The write of GRP1 also shows the delayed player 0 and ball. */
const emitBlankState = (label: string, strobe: Statement[] = []): Statement[] => asm`
${label}:
        sta WSYNC           ; @..76
        ${strobe}
        stx COLUP0
        lda #0
        sta GRP1
`;

const emitTransition = (label: string): Statement[] => asm`
        lda #<${label}
        sta toady_state
        jmp toady_multiSpriteNext
`;

/** `player1_y` holds the current sprite's start, and `toady_limit` + 1 its frame or the value of Y in its last row. */
const emitStates = ({ sprites }: KernelContext): Statement[] => asm`
toady_multiSpriteDraw:
        sta WSYNC           ; @..76
        stx COLUP0
        lda (toady_shape1),y ; @page
        sta GRP1
        lda (toady_colours1),y ; @page
        sta COLUP1          ; @19
        cpy toady_limit+1
        beq .lastRow
        jmp toady_multiSpriteNext
.lastRow:
        ${emitTransition("toady_multiSpriteLoad")}
        ${emitBlankState("toady_multiSpriteLoad")}
        inc toady_listIndex
        ldx toady_listIndex
        lda multiplexer_drawList,x
        bmi toady_multiSpriteIdle
        sta REFP1
        and #7
        tax
        lda sprites_x,x
        sta toady_position
        lda #${SCREEN_HEIGHT}
        sbc sprites_y,x
        sta player1_y
        lda ${sprites.isAnimated ? "multiplexer_frames" : "sprites_sprite"},x
        sta toady_limit+1
        ${emitTransition("toady_multiSpritePosition")}
toady_multiSpriteIdle:
        sta player1_y       ; Y never has this value
        ${emitTransition("toady_multiSpriteWait")}
        ${emitBlankState("toady_multiSpriteMove", asm`sta HMOVE`)}
        ldx toady_limit+1
        ${emitPointerSetup("toady_colours1", "colours", "player1_y")}
        ${emitBottomLoad("player1_y", ".bottom")}
        sta toady_limit+1
toady_multiSpriteCheck:
        lda #<toady_multiSpriteWait
        cpy player1_y
        bne .store
        lda #<toady_multiSpriteDraw
.store:
        sta toady_state
        jmp toady_multiSpriteNext
        ${emitBlankState("toady_multiSpriteWait")}
        jmp toady_multiSpriteCheck
        ${emitBlankState("toady_multiSpritePoint")}
        lda toady_position
        eor #7
        asl
        asl
        asl
        asl
        sta HMP1
        ldx toady_limit+1
        ${emitPointerSetup("toady_shape1", "shape", "player1_y")}
        lda toady_spriteSizes,x
        sta NUSIZ1
        ${emitTransition("toady_multiSpriteMove")}
`;

/** No cycles remain to change the state, so a copy of the first scanline follows, with a direct jump. */
const POSITION_STATE = asm`
        ${emitBlankState("toady_multiSpritePosition")}
        dey
        lda toady_position
.divide:                    ; @passes 11
        sbc #15
        bcs .divide         ; @page
        sta toady_position
        sta RESP1           ; @23..73
`;

const STATE_LABELS = ["Draw", "Load", "Position", "Wait", "Move"].map((name) => `toady_multiSprite${name}`);

export function createMultiSpriteKernel(context: KernelContext): KernelAssembly {
  const hasPlayer = context.isUsed("player0");
  const missiles = (["ball", "missile0"] as const).filter((name) => context.isUsed(name));
  const objects = [...(hasPlayer ? (["player0"] as const) : []), "player1" as const, ...missiles];
  const setup = asm`
toady_multiSprite:
        ${hasPlayer ? asm`${emitPlayerSetup(context, 0)}\n${MISSILE_COLOUR_LOAD}\nsta toady_missileColour` : []}
        ${emitPlayerSetup(context, 1, true)}
        ${emitSlotSetup(context, missiles)}
        lda #0
        sta toady_listIndex
        lda #>toady_multiSpriteDraw
        sta toady_state+1
        lda player1_y
        sec
        sbc #${SCREEN_HEIGHT}
        cmp #128            ; the carry is clear if the sprite starts at or above the top
        lda #<toady_multiSpriteDraw
        bcc .store
        lda #<toady_multiSpriteWait
.store:
        sta toady_state
        jmp toady_multiSpritePositions
`;
  return {
    entryLabel: "toady_multiSprite",
    setupLines: countMaxLines(setup) + objects.length + 2,
    scratch: SCRATCH,
    createSections: (emitWait) => [
      { name: "multi-sprite kernel", bank: 0, statements: setup },
      {
        name: "multi-sprite kernel",
        bank: 0,
        lead: 0,
        statements: asm`
toady_multiSpritePositions:
        ${emitPositioning(objects)}
        ${emitPictureStart(emitWait)}
        jmp toady_multiSpriteLine
toady_multiSpriteEnd:
        ${emitPictureEnd(context, hasPlayer ? [0] : [], missiles)}
`,
      },
      {
        name: "multi-sprite kernel",
        bank: 0,
        align: 256,
        statements: asm`
        ${POSITION_STATE}
        ${emitFirstLine(context, missiles, "Late", "jmp toady_multiSpritePoint")}
        ${emitStates(context)}
toady_multiSpriteLast:
        jmp toady_multiSpriteEnd
toady_multiSpriteNext:
        dey
        bmi toady_multiSpriteLast
toady_multiSpriteLine:
        ${emitFirstLine(context, missiles, "", `jmp (toady_state) ; @to ${STATE_LABELS}`)}
`,
      },
    ],
  };
}
