/** Compares the reduced search over counters with an exhaustive one, on random graphs. */
import { expect, test } from "vitest";
import { analyseOrderDependence } from "../../../src/adventure/world/proof/order-dependence.ts";
import { findFirstSoftlock, searchStateSpace } from "../../../src/adventure/world/proof/search.ts";
import { contractGraph, TransitionSystem } from "../../../src/adventure/world/proof/transitions.ts";
import { createSeededRandom } from "../world/support.ts";

const [SURPLUS_BIT, REFILL_BIT, FIRST_ACTION_BIT] = [0, 1, 2];

/** Returns a chain of nodes with doors and one-way moves, and with pickups, purchases, losses and refills on it. */
function generateGraph(seed) {
  const random = createSeededRandom(seed);
  const [nodeCount, actionCount, max] = [3 + random(3), 3 + random(4), 3 + random(4)];
  const createRule = (minimum, delta) => ({ minimums: [minimum], deltas: [delta], maximums: [max] });
  const purchaseBits = [];
  const actionEdges = Array.from({ length: actionCount }, (_, index) => {
    const edge = { from: random(nodeCount - 1), needs: [], keyDelta: 0, setsBits: [FIRST_ACTION_BIT + index] };
    const [kind, amount] = [random(12), 1 + random(3)];
    if (kind < 6) return { ...edge, counterRule: createRule(0, amount) };
    if (kind === 6) return { ...edge, setsBits: [], isRepeatable: true, counterRule: createRule(amount, -amount) };
    if (kind === 7) return { ...edge, setsBits: [REFILL_BIT], isRepeatable: true, counterRule: createRule(0, max) };
    purchaseBits.push(edge.setsBits[0]);
    return { ...edge, counterRule: createRule(amount, kind === 8 ? 0 : -amount) };
  });
  const refills = actionEdges.filter(({ setsBits }) => setsBits[0] === REFILL_BIT);
  actionEdges.push(...refills.map(({ from }) => ({ from, needs: [], keyDelta: 0, setsBits: [SURPLUS_BIT] })));
  actionEdges.push({ from: nodeCount - 1, needs: [], keyDelta: 0, setsBits: [], roomObject: { kind: "goal" } });
  const moveEdges = Array.from({ length: nodeCount - 1 }, (_, from) => [
    {
      from,
      to: from + 1,
      needs: random(2) && purchaseBits.length > 0 ? [purchaseBits[random(purchaseBits.length)]] : [],
    },
    ...(random(4) ? [{ from: from + 1, to: from, needs: [] }] : []),
  ]).flat();
  return {
    ...{ moveEdges, actionEdges, start: 0, initialBits: [], initialKeyCount: 0 },
    nodes: Array.from({ length: nodeCount }, () => [{}]),
    bitNames: new Array(FIRST_ACTION_BIT + actionCount).fill(""),
    counters: [{ name: "coins", initial: random(3), max, surplusBit: SURPLUS_BIT, refillBit: REFILL_BIT }],
  };
}

/** Enumerates exact states, in which a refill adds one coin at a time. */
function hasSoftlock({ moveEdges, actionEdges, counters: [{ initial, max }], nodes }) {
  const encode = (node, bits, coins) => `${node} ${bits} ${coins}`;
  const successors = new Map([[encode(0, 0, initial), []]]);
  for (const [key, nextKeys] of successors) {
    const [node, bits, coins] = key.split(" ").map(Number);
    for (const { from, to, needs } of moveEdges)
      if (from === node && needs.every((bit) => bits & (1 << bit))) nextKeys.push(encode(to, bits, coins));
    for (const { from, setsBits, isRepeatable, counterRule } of actionEdges) {
      if (from !== node || !counterRule || coins < counterRule.minimums[0]) continue;
      const mask = isRepeatable ? 0 : 1 << setsBits[0];
      const delta = setsBits[0] === REFILL_BIT ? 1 : counterRule.deltas[0];
      if ((bits & mask) === 0) nextKeys.push(encode(node, bits | mask, Math.min(coins + delta, max)));
    }
    for (const nextKey of [...nextKeys, encode(0, bits, coins)]) successors.getOrInsert(nextKey, []);
  }
  const winning = new Set(successors.keys().filter((key) => key.startsWith(`${nodes.length - 1} `)));
  for (let previousSize = 0; previousSize < winning.size;) {
    previousSize = winning.size;
    for (const [key, nextKeys] of successors) if (nextKeys.some((nextKey) => winning.has(nextKey))) winning.add(key);
  }
  return winning.size < successors.size;
}

test("the search finds a softlock in exactly the graphs in which an exhaustive one does", () => {
  const verdicts = Array.from({ length: 500 }, (_, seed) => {
    const graph = generateGraph(seed);
    const system = new TransitionSystem(contractGraph(graph));
    const { orderDependentBits } = analyseOrderDependence(system);
    const isOptional = (bit) => orderDependentBits.has(bit);
    const { visits } = searchStateSpace(system, system.start, { isOptional, allowRestore: true });
    return { seed, actual: !!findFirstSoftlock(system, visits), expected: hasSoftlock(graph) };
  });
  expect(verdicts.filter(({ actual, expected }) => actual !== expected).slice(0, 5)).toEqual([]);
  expect(new Set(verdicts.map(({ expected }) => expected)).size).toBe(2);
});
