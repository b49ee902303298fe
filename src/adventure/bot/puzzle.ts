/**
 * Solves a room script by searching input sequences on a second CPU, because a script's condition is arbitrary code.
 */
import { KEY_BITS } from "../display/index.ts";
import { chooseItemInput, chooseMenuInput, FACING_KEYS, hasJustUsedItem } from "./controls.ts";
import { generateAnswerKeys } from "./dialogue.ts";
import { getTileIndex } from "./distance-field.ts";
import type { Goal } from "./goals.ts";
import type { Lookahead } from "./lookahead.ts";
import type { StateReader } from "./state-reader.ts";

interface SearchNode {
  readonly ram: Uint8Array;
  readonly keys: readonly number[];
  readonly parent?: SearchNode;
}

/** `generateKeys` yields the key bits for each gameplay frame of the action. */
interface SearchAction {
  readonly item?: number;
  /** If true, it starts in a menu, and its keys apply until that closes. */
  readonly isAnswer?: boolean;
  generateKeys(reader: StateReader): Iterator<number>;
}

/** The maximum total number of simulated frames. */
const MAX_SEARCH_FRAMES = 1_500_000;
const WAIT_FRAMES = 400;
const MAX_ACTION_FRAMES = 600;
const MAX_CUTSCENE_FRAMES = 7200;

const WALK_ACTIONS: readonly SearchAction[] = FACING_KEYS.map((key, facing) => ({
  *generateKeys(reader): Iterator<number> {
    for (let frame = 0; frame < 8; frame++) {
      yield key;
      if ((facing < 2 ? reader.x & 3 : reader.y & 7) === 0) return;
    }
  },
}));

const WAIT_ACTION: SearchAction = { generateKeys: () => new Array<number>(WAIT_FRAMES).fill(0).values() };
const SWORD_ACTION: SearchAction = {
  generateKeys: () => [0, KEY_BITS.fire, ...new Array<number>(16).fill(0)].values(),
};

const createItemAction = (item: number): SearchAction => ({
  item,
  *generateKeys(reader): Iterator<number> {
    while (item < 0 ? !reader.readHeroField("actionState") : !hasJustUsedItem(reader))
      yield chooseItemInput(reader, item, 0);
    while (reader.readHeroField("actionState")) yield 0;
  },
});

const createAnswerAction = (option: number): SearchAction => ({
  isAnswer: true,
  generateKeys: (reader) => generateAnswerKeys(reader, option),
});

const getPathKeys = (node: SearchNode): number[] => {
  const path: SearchNode[] = [];
  for (let ancestor: SearchNode | undefined = node; ancestor; ancestor = ancestor.parent) path.push(ancestor);
  return path.reverse().flatMap(({ keys }) => keys);
};

/**
 * Returns the key bits of each frame from `startRam` to `goal`, or undefined. The breadth-first search prioritises
 * states with a new hero tile or script resume point, and walking over stationary actions. States that differ only in
 * the script's variables, which can be a timer, come last.
 */
export function solvePuzzle({ machine, reader }: Lookahead, startRam: Uint8Array, goal: Goal): number[] | undefined {
  const { debugMap, scriptAddresses } = reader.gameInfo;
  machine.ram.set(startRam);
  const startingHealth = reader.health;
  const declaredItems = (reader.room.script?.needs ?? []).map((name) => reader.getItemIndex(name));
  const usableItems = reader.usableItems.toSorted(
    (a, b) => Number(declaredItems.includes(b)) - Number(declaredItems.includes(a)),
  );
  // The proof has found that the goal needs only this item, so the search need not spend frames on the others.
  const candidateItems = usableItems.filter((item) => item === (goal.item ?? item));
  if (goal.item && candidateItems.length === 0) return undefined;
  const stationaryActions = [...candidateItems.map(createItemAction), WAIT_ACTION, SWORD_ACTION];
  const visitedKeys = new Set<string>();
  const queues = Array.from({ length: 8 }, () => ({ nextIndex: 0, entries: [] as [SearchNode, SearchAction][] }));

  const enqueueNode = (node: SearchNode): void => {
    const isHurt = reader.health < startingHealth;
    // An unaligned hero first walks to the tile that already contains it, so alignment must be part of the key.
    const positionKey = `${getTileIndex(reader.x, reader.y)} ${(reader.x & 3) === 0} ${(reader.y & 7) === 0}`;
    const coarseKey = `${positionKey} ${reader.readSlot(debugMap.room.script)} ${reader.optionCount > 0 ? `menu ${reader.textIndex}` : reader.wallHash} ${isHurt}`;
    const fineKey = `${coarseKey} ${scriptAddresses.map((address) => machine.peek(address))}`;
    if (visitedKeys.has(fineKey)) return;
    const priority = (visitedKeys.has(coarseKey) ? 4 : 0) + (isHurt ? 2 : 0);
    visitedKeys.add(coarseKey).add(fineKey);
    for (let option = 0; option < reader.optionCount; option++)
      queues[0].entries.push([node, createAnswerAction(option)]);
    if (reader.optionCount > 0) return;
    for (const action of WALK_ACTIONS) queues[priority].entries.push([node, action]);
    for (const action of stationaryActions) queues[priority + 1].entries.push([node, action]);
  };

  enqueueNode({ ram: startRam, keys: [] });
  for (let simulatedFrames = 0; simulatedFrames < MAX_SEARCH_FRAMES;) {
    const queue = queues.find(({ nextIndex, entries }) => nextIndex < entries.length);
    if (!queue) break;
    const [parent, action] = queue.entries[queue.nextIndex++];
    machine.ram.set(parent.ram);
    const [keyIterator, keys] = [action.generateKeys(reader), [] as number[]];

    let isAnswering = !!action.isAnswer;
    while (keys.length < (reader.isInputLocked ? MAX_CUTSCENE_FRAMES : MAX_ACTION_FRAMES) && !reader.hasLeftRoom) {
      isAnswering &&= reader.optionCount > 0 && keys.at(-1) !== KEY_BITS.fire;
      if (!isAnswering && reader.optionCount > 0) break;
      const { done, value } =
        (reader.isPlaying && !reader.isInputLocked) || isAnswering
          ? keyIterator.next()
          : { done: false, value: chooseMenuInput(reader, action.item) };
      if (done) break;
      machine.runFrameWithKeys(value);
      keys.push(value);
      if (goal.isDone(reader)) return [...getPathKeys(parent), ...keys];
    }
    simulatedFrames += keys.length + 1;
    if ((reader.isPlaying || reader.optionCount > 0) && !reader.hasLeftRoom)
      enqueueNode({ ram: machine.ram.slice(), keys, parent });
  }
  return undefined;
}
