/** Answers a script's menus, by trying the options on a second CPU. */
import { KEY_BITS } from "../display/index.ts";
import { chooseMenuInput, tapKey } from "./controls.ts";
import type { Lookahead } from "./lookahead.ts";
import type { StateReader } from "./state-reader.ts";

/** The search abandons a conversation after this many menus in total, and a branch after this many frames. */
const MAX_MENU_COUNT = 200;
const MAX_BRANCH_FRAMES = 1800;

/** The script runs for this many gameplay frames after its last text, so that the effects of an answer show. */
const SETTLING_FRAMES = 2;

/** Yields the key bits that select `option` of the open menu, until it closes. */
export function* generateAnswerKeys(reader: StateReader, option: number): Generator<number> {
  // The menu ignores fire at first, and resets its cursor in its first frame.
  while (reader.textCountdown > 0) yield 0;
  while (reader.selectedOption !== option) yield tapKey(reader, KEY_BITS.down);
  if (reader.heldKeys & KEY_BITS.fire) yield 0;
  yield KEY_BITS.fire;
}

/**
 * Returns the option to select in the menu that is open in `startRam`. It prefers the shortest conversation that makes
 * `isDone` true, then one that stays in the room, then the one that spends least.
 */
export function chooseOption(
  { machine, reader }: Lookahead,
  startRam: Uint8Array,
  isDone: (reader: StateReader) => boolean,
): number {
  const queue: { ram: Uint8Array; firstOption?: number; isDone: boolean; hasLeftRoom: boolean }[] = [
    { ram: startRam, isDone: false, hasLeftRoom: false },
  ];
  const visitedKeys = new Set<string>();
  let best = { option: 0, rank: [-Infinity] };
  for (const node of queue.values().take(MAX_MENU_COUNT)) {
    machine.ram.set(node.ram);
    // The last option is usually the one that declines.
    for (let option = reader.optionCount - 1; option >= 0; option--) {
      machine.ram.set(node.ram);
      const next = { ...node, firstOption: node.firstOption ?? option };
      for (const keys of generateAnswerKeys(reader, option)) machine.runFrameWithKeys(keys);
      let gameplayFrames = 0;
      for (let frame = 0; frame < MAX_BRANCH_FRAMES && gameplayFrames < SETTLING_FRAMES; frame++) {
        next.isDone ||= isDone(reader);
        next.hasLeftRoom ||= reader.hasLeftRoom;
        if (reader.optionCount > 0) break;
        gameplayFrames = reader.isPlaying && !reader.isInputLocked ? gameplayFrames + 1 : 0;
        machine.runFrameWithKeys(chooseMenuInput(reader));
      }
      const total = reader.counterValues.reduce((sum, value) => sum + value, 0);
      if (reader.optionCount > 0) {
        const key = `${reader.textIndex} ${reader.counterValues} ${reader.activeFlagCount} ${next.isDone}`;
        if (!visitedKeys.has(key)) queue.push({ ...next, ram: machine.ram.slice() });
        visitedKeys.add(key);
        continue;
      }
      const rank = [Number(next.isDone), Number(!next.hasLeftRoom), total];
      const difference = rank.map((value, index) => value - best.rank[index]).find(Boolean) ?? 0;
      if (difference > 0) best = { option: next.firstOption, rank };
    }
  }
  return best.option;
}
