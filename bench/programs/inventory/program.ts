// Adds items to a bag of eight slots: first to stacks of the same kind, and then to an empty slot.
import { array, int, ram } from "toady2600";

export const m = ram({ kinds: array(8, int(0, 7)), counts: array(8, int(0, 99)), kind: int(1, 7), amount: int(0, 99) });

const STACK_LIMITS = [0, 99, 20, 20, 5, 1, 1, 50];

export function run(): void {
  const limit = STACK_LIMITS[m.kind];
  let amount = m.amount;
  for (let slot = 0; slot < 8 && amount > 0; slot++) {
    if (m.kinds[slot] !== m.kind || m.counts[slot] >= limit) continue;
    const moved = Math.min(amount, limit - m.counts[slot]);
    m.counts[slot] += moved;
    amount -= moved;
  }
  for (let slot = 0; slot < 8 && amount > 0; slot++) {
    if (m.kinds[slot] !== 0) continue;
    const moved = Math.min(amount, limit);
    m.kinds[slot] = m.kind;
    m.counts[slot] = moved;
    amount -= moved;
  }
  m.amount = amount;
}
