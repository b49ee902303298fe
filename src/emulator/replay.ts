/** Replays: text with one line, `FRAME KEY...`, for each change of input. */

import { CompileError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { checkEncoding } from "../diagnostics/encoding.ts";
import * as diagnostics from "./diagnostics.ts";
import { isKey, type Key, NAMED_KEYS, parsePaddleTurn } from "./keys.ts";
import { RandomBytes } from "./random.ts";

/** After `frame` frames have run, exactly `keys` are held, until the next change. */
export interface InputChange {
  readonly frame: number;
  readonly keys: readonly Key[];
}

export type Replay = readonly InputChange[];

/** About 46 hours of play. */
export const MAX_FRAME = 9_999_999;

const MAX_ERRORS = 20;

/** Returns the valid keys among `names`: the named keys in their standard order, then the paddle turns. */
const sortKeys = (names: readonly string[]): Key[] => [
  ...NAMED_KEYS.filter((key) => names.includes(key)),
  ...names.filter(isKey).filter(parsePaddleTurn),
];

/** Throws a `CompileError` with a diagnostic for each invalid line, up to `MAX_ERRORS`. */
export function parseReplay(text: string, file: string): Replay {
  checkEncoding(file, text);
  const changes: InputChange[] = [];
  const errors: Diagnostic[] = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const [frameToken, ...keyTokens] = [...line.split("#", 1)[0].matchAll(/\S+/g)].map((match) => ({
      text: match[0],
      source: { file, line: index + 1, column: match.index + 1 },
    }));
    if (!frameToken) continue;

    const frame = Number(frameToken.text);
    const previousFrame = changes.at(-1)?.frame ?? 0;
    const keys = keyTokens.map(({ text }) => text.toLowerCase());
    if (!/^\d+$/.test(frameToken.text))
      errors.push(diagnostics.createInvalidFrameDiagnostic(frameToken.text, frameToken.source));
    else if (frame > MAX_FRAME)
      errors.push(diagnostics.createFrameLimitDiagnostic(frameToken.text, MAX_FRAME, frameToken.source));
    else if (frame < previousFrame)
      errors.push(diagnostics.createFrameOrderDiagnostic(frame, previousFrame, frameToken.source));
    else changes.push({ frame, keys: sortKeys(keys) });

    const unknownToken = keyTokens.find((_, keyIndex) => !isKey(keys[keyIndex]));
    if (unknownToken) errors.push(diagnostics.createUnknownKeyDiagnostic(unknownToken.text, unknownToken.source));
    if (errors.length >= MAX_ERRORS) break;
  }
  if (errors.length > 0) throw new CompileError(errors);
  return changes;
}

export const formatReplay = (replay: Replay): string =>
  replay.map(({ frame, keys }) => `${[frame, ...keys].join(" ")}\n`).join("");

/** Yields the keys held during each of the first `frameCount` frames. */
export function* iterateFrameKeys(replay: Replay, frameCount: number): Generator<readonly Key[], void, void> {
  let heldKeys: readonly Key[] = [];
  for (let frame = 0, changeIndex = 0; frame < frameCount; frame++) {
    while (changeIndex < replay.length && replay[changeIndex].frame <= frame) heldKeys = replay[changeIndex++].keys;
    yield heldKeys;
  }
}

/** Returns seeded random input for tests. It presses fire often enough to leave any title screen. */
export function createRandomReplay(seed: number, frameCount: number): Replay {
  const random = new RandomBytes(seed);
  const pickKeys = (...choices: Key[][]): Key[] => choices[random.nextByte() % choices.length];
  const changes: InputChange[] = [];
  for (let frame = 10; frame < frameCount;) {
    const direction = [...pickKeys([], ["up"], ["down"]), ...pickKeys([], ["left"], ["right"])];
    changes.push({ frame, keys: [...direction, ...pickKeys([], ["fire"])] }, { frame: frame + 3, keys: direction });
    frame += 5 + (random.nextByte() % 60);
  }
  return changes;
}

/** Returns the length of `replay` in frames: the frame of its last line, plus 60 if that line holds keys. */
export function getReplayLength(replay: Replay): number {
  const { frame = 0, keys = [] } = replay.at(-1) ?? {};
  return frame + (keys.length > 0 ? 60 : 0);
}
