/**
 * A faster clock for 6502.ts, used by the player. The stock clock steps every TIA component on every colour clock. This
 * one defers the TIA until it is read or written or a scanline ends, and then renders each interval without state
 * changes as one batch. Video, audio, timing and the collision latches are identical.
 */

const LINE_CLOCKS = 228;
const BLANK_CLOCKS = 68;
const VISIBLE_CLOCKS = 160;
/** HMOVE is delayed by 6 clocks, the maximum of any register write. */
const MAX_WRITE_DELAY = 6;
const HORIZONTAL_BLANK_STATE = 0;
/** After this many unchanged lines, 6502.ts copies the previous line instead of rendering. */
const LINES_BEFORE_COPYING = 2;

/** A player, a missile or the ball. `collision` is 0 on a pixel that the object draws. */
interface MovableObject {
  _counter: number;
  readonly _rendering: boolean;
  readonly collision: number;
  readonly color: number;
  tick(isClocked: boolean): void;
}

/** The private members of the TIA of 6502.ts 1.1.4 that this clock uses. */
interface Tia {
  _hctr: number;
  readonly _hstate: number;
  readonly _xDelta: number;
  readonly _linesSinceChange: number;
  readonly _movementInProgress: boolean;
  readonly _priority: number;
  _collisionMask: number;
  readonly _colorBk: number;
  readonly _player0: MovableObject;
  readonly _player1: MovableObject;
  readonly _missile0: MovableObject;
  readonly _missile1: MovableObject;
  readonly _ball: MovableObject;
  readonly _playfield: {
    readonly collision: number;
    tick(x: number): void;
    getPixel(backgroundColour: number): number;
  };
  readonly _delayQueue: { readonly _nextIndex: number; readonly _queue: readonly { readonly nextIndex: number }[] };
  readonly _config: { readonly pcmAudio: boolean };
  readonly _pcmAudio: { _counter: number; tick(): void };
  readonly _frameManager: {
    readonly vblank: boolean;
    readonly surfaceBuffer: Uint32Array;
    isRendering(): boolean;
    getCurrentLine(): number;
  };
  cycle(): void;
  read(address: number): number;
  write(address: number, value: number): void;
}

export interface BoardInternals {
  _cpuCycles: number;
  _trap: boolean;
  readonly _tia: Tia;
  readonly _pia: { cycle(): void };
  readonly _cpu: { cycle(): void };
}

/** Returns, for each value of a counter, the distance to the next value in `eventCounts`. */
const computeEventDistances = (eventCounts: readonly number[]): Uint8Array =>
  Uint8Array.from(
    { length: Math.max(...eventCounts) + 1 },
    (_, count) => Math.min(...eventCounts.filter((eventCount) => eventCount >= count)) - count,
  );

/** A copy of an object can start on the first four counts; the counter wraps on the last. */
const CLOCKS_TO_NEXT_COPY: Uint8Array = computeEventDistances([12, 28, 60, 156, VISIBLE_CLOCKS - 1]);
/** The audio circuit has two clock phases, each twice per scanline. */
const CLOCKS_TO_NEXT_PHASE: Uint8Array = computeEventDistances([9, 37, 81, 149, LINE_CLOCKS - 1]);

/** The bits of the TIA's `_collisionMask` that involve the playfield, the ball, missile 1, player 1, missile 0 and player 0. */
const OBJECT_LATCHES = [1099, 2197, 4390, 17344, 8760, 31744];

/** For each set of objects, as a bit mask of indexes into `OBJECT_LATCHES`, the latches that their overlap sets. */
const LATCHES_BY_OBJECTS = Uint16Array.from({ length: 1 << OBJECT_LATCHES.length }, (_, objects) =>
  OBJECT_LATCHES.reduce((latches, mask, index) => (objects & (1 << index) ? latches : latches & ~mask), 0x7fff),
);

export class BatchedClock {
  private readonly board: BoardInternals;
  private readonly tia: Tia;
  /** The number of colour clocks by which the TIA lags the CPU. */
  private pendingClocks = 0;
  /** The colour clocks until every delayed write has taken effect. */
  private writeDelayClocks = 0;
  /** For each pixel of the current batch, the set of objects that draw it. */
  private readonly objectsByPixel = new Uint8Array(VISIBLE_CLOCKS);

  constructor(board: BoardInternals) {
    this.board = board;
    this.tia = board._tia;
    const [read, write] = [this.tia.read.bind(this.tia), this.tia.write.bind(this.tia)];
    this.tia.read = (address): number => {
      this.synchroniseTia();
      return read(address);
    };
    this.tia.write = (address, value): void => {
      this.synchroniseTia();
      write(address, value);
      const { _queue: queue, _nextIndex: nextIndex } = this.tia._delayQueue;
      let delay = MAX_WRITE_DELAY;
      while (delay >= 0 && queue[(nextIndex + delay) % queue.length].nextIndex === 0) delay--;
      this.writeDelayClocks = delay + 1;
    };
  }

  /** Runs for `clocks` colour clocks, or until `board._trap` is set. */
  tick(clocks: number): void {
    const { board, tia } = this;
    board._trap = false;
    for (let remainingClocks = clocks; remainingClocks > 0 && !board._trap; remainingClocks -= 3) {
      this.pendingClocks += 3;
      // The first clock of a line ends a WSYNC.
      if (tia._hctr === 0 || tia._hctr + this.pendingClocks > LINE_CLOCKS) this.synchroniseTia();
      board._pia.cycle();
      board._cpu.cycle();
      board._cpuCycles++;
    }
    this.synchroniseTia();
  }

  private synchroniseTia(): void {
    while (this.pendingClocks > 0) {
      const stableClocks = Math.min(this.pendingClocks, this.countStableClocks());
      if (stableClocks > 0) this.advanceTia(stableClocks);
      else this.tia.cycle();
      if (this.writeDelayClocks > 0) this.writeDelayClocks--;
      this.pendingClocks -= Math.max(stableClocks, 1);
    }
  }

  /** Returns the number of upcoming clocks with no delayed write, no HMOVE motion and no edge of horizontal blank. */
  private countStableClocks(): number {
    const { tia } = this;
    if (this.writeDelayClocks > 0 || tia._movementInProgress || tia._hctr === 0 || tia._xDelta !== 0) return 0;
    if (tia._linesSinceChange < LINES_BEFORE_COPYING) {
      if (tia._hstate === HORIZONTAL_BLANK_STATE) return BLANK_CLOCKS - 1 - tia._hctr;
      // `drawPixels` implements only the default priority, with the playfield behind the objects.
      if (tia._priority !== 0) return 0;
    }
    return LINE_CLOCKS - 1 - tia._hctr;
  }

  private advanceTia(clocks: number): void {
    const { tia } = this;
    if (tia._linesSinceChange < LINES_BEFORE_COPYING && tia._hstate !== HORIZONTAL_BLANK_STATE) {
      this.drawPixels(tia._hctr - BLANK_CLOCKS, clocks);
    }
    tia._hctr += clocks;
    if (!tia._config.pcmAudio) return;
    const audio = tia._pcmAudio;
    for (let remainingClocks = clocks; remainingClocks > 0; remainingClocks--) {
      const idleClocks = Math.min(CLOCKS_TO_NEXT_PHASE[audio._counter], remainingClocks);
      audio._counter += idleClocks;
      remainingClocks -= idleClocks;
      if (remainingClocks > 0) audio.tick();
    }
  }

  private drawPixels(startX: number, pixelCount: number): void {
    const { tia } = this;
    const frameManager = tia._frameManager;
    const rowOffset = frameManager.getCurrentLine() * VISIBLE_CLOCKS;
    const [start, end] = [rowOffset + startX, rowOffset + startX + pixelCount];
    const frameBuffer = frameManager.isRendering() ? frameManager.surfaceBuffer : undefined;
    for (let x = startX; x < startX + pixelCount;) {
      // The playfield changes on every fourth pixel at most.
      const runEnd = Math.min((x | 3) + 1, startX + pixelCount);
      tia._playfield.tick(x);
      const colour = tia._playfield.getPixel(tia._colorBk);
      const playfieldBit = tia._playfield.collision === 0 ? 1 : 0;
      for (; x < runEnd; x++) {
        if (frameBuffer) frameBuffer[rowOffset + x] = colour;
        this.objectsByPixel[x] = playfieldBit;
      }
    }
    const latches =
      this.clockObject(tia._ball, 2, rowOffset, start, end, frameBuffer) |
      this.clockObject(tia._missile1, 4, rowOffset, start, end, frameBuffer) |
      this.clockObject(tia._player1, 8, rowOffset, start, end, frameBuffer) |
      this.clockObject(tia._missile0, 16, rowOffset, start, end, frameBuffer) |
      this.clockObject(tia._player0, 32, rowOffset, start, end, frameBuffer);
    if (frameManager.vblank) frameBuffer?.fill(0, start, end);
    else tia._collisionMask |= latches;
  }

  /** Clocks and draws `object` from pixel `start` to `end` (exclusive). Returns the collision latches that it sets. */
  private clockObject(
    object: MovableObject,
    objectBit: number,
    rowOffset: number,
    start: number,
    end: number,
    frameBuffer: Uint32Array | undefined,
  ): number {
    let latches = 0;
    for (let pixelIndex = start; pixelIndex < end; pixelIndex++) {
      if (!object._rendering && object.collision !== 0) {
        const idleClocks = Math.min(CLOCKS_TO_NEXT_COPY[object._counter], end - pixelIndex);
        object._counter += idleClocks;
        pixelIndex += idleClocks;
        if (pixelIndex === end) break;
      }
      object.tick(true);
      if (object.collision !== 0) continue;
      if (frameBuffer) frameBuffer[pixelIndex] = object.color;
      this.objectsByPixel[pixelIndex - rowOffset] |= objectBit;
      latches |= LATCHES_BY_OBJECTS[this.objectsByPixel[pixelIndex - rowOffset]];
    }
    return latches;
  }
}
