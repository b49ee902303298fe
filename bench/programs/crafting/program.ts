// Finds the recipes that the stock allows, and crafts the selected one if it is among them.
import { array, int, ram, u8 } from "toady2600";

export const m = ram({
  stock: array(3, int(0, 99)),
  products: array(5, int(0, 9)),
  selected: int(0, 4),
  available: u8,
});

const MATERIAL_COUNT = 3;
const COSTS = [2, 0, 1, 5, 3, 0, 0, 8, 2, 10, 10, 4, 1, 1, 12];

function canCraft(recipe: number): boolean {
  for (let material = 0; material < MATERIAL_COUNT; material++)
    if (m.stock[material] < COSTS[recipe * MATERIAL_COUNT + material]) return false;
  return true;
}

export function run(): void {
  let available = 0;
  for (let recipe = 0; recipe < 5; recipe++) if (canCraft(recipe)) available |= 1 << recipe;
  m.available = available;
  if (!((available >> m.selected) & 1) || m.products[m.selected] === 9) return;
  m.products[m.selected]++;
  for (let material = 0; material < MATERIAL_COUNT; material++)
    m.stock[material] -= COSTS[m.selected * MATERIAL_COUNT + material];
}
