// Damage is `attack` times the weapon's power, reduced by `armour`, and at least 1. The health bar is 32 pixels long.
import { int, ram } from "toady2600";

const POWER = [2, 3, 5, 8];

export const m = ram({
  attack: int(1, 30),
  weapon: int(0, 3),
  armour: int(0, 20),
  health: int(0, 200),
  maxHealth: int(1, 200),
  bar: int(0, 32),
});

export function run(): void {
  const damage = Math.floor((m.attack * POWER[m.weapon] * 4) / (m.armour + 4));
  m.health = Math.max(0, m.health - Math.max(1, damage));
  m.bar = Math.min(32, Math.floor((m.health * 32) / m.maxHealth));
}
