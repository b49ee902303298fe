/** Enemy types with random scripts, and the rooms' rosters. */
import type { FeatureGenerator, GameDraft } from "../game-draft.ts";
import { addWeapon } from "./weapons.ts";

/** Adds an enemy type, and returns its name. A child is one that another type summons or leaves. */
export function addEnemyType(game: GameDraft, isChild = false): string {
  const name = game.createName("enemy");
  const isLarge = !isChild && game.rollPercentage(12);
  game.addSprite(name, isLarge ? { rowCount: game.pickElement([8, 16]), header: "wide" } : {});
  const options = [`sprite: "${name}"`, `health: ${game.pickInteger(1, 3)}`, `damage: ${game.pickInteger(0, 1)}`];
  const actions = Array.from({ length: game.pickInteger(1, isChild ? 1 : 3) }, () =>
    game.pickElement(game.enemyActions)(),
  );
  if (game.rollPercentage(10)) options.push("boss: true");
  if (game.rollPercentage(15)) {
    options.push("shot: 1");
    actions.push("shoot(self); yield* wait(40);");
  }
  if (!isChild && game.rollPercentage(12)) {
    options.push(`summons: "${addEnemyType(game, true)}"`);
    actions.push(game.pickElement(["summon(self); yield* wait(120);", "for (;;) { summon(self); yield; }"]));
  }
  if (!isChild && game.rollPercentage(12))
    options.push(`leaves: ${JSON.stringify(Array(game.pickInteger(1, 2)).fill(addEnemyType(game, true)))}`);
  if (!isChild && game.rollPercentage(12)) options.push(`needs: "${addWeapon(game, 0)}"`);
  const behave = ["*behave(self) { while (true) {", ...actions.map((action) => `  ${action}`), "} }"].join("\n      ");
  return game.addEntry("enemies", name, `defineEnemy({ ${options.join(", ")},\n      ${behave} })`);
}

export const enemies: FeatureGenerator = {
  name: "enemies",
  percentage: 85,
  permittedErrors: ["too-few-spawn-points"],
  addFeature(game) {
    const types = Array.from({ length: game.pickInteger(1, 2) }, () => addEnemyType(game));
    for (const room of game.rooms) {
      const count = Math.min(game.pickElement([0, 1, 1, 2, 2, 3, 4]), room.objectCount > 2 ? 3 : 4);
      room.enemies.push(...Array.from({ length: count }, () => game.pickElement(types)));
      if (count > 0 && game.rollPercentage(20)) room.enemyClauses.push(`as ${game.addFlag()}`);
    }
    for (let count = 2; count > 0; count--)
      if (game.rollPercentage(50))
        game.addGate(({ room }) => (room.enemies.length > 0 ? ["door", "until cleared"] : undefined));
    const goalRoom = game.rooms[game.rooms.length - 1];
    const goalLine = goalRoom.lines.findIndex((line) => line.startsWith("goal"));
    if (goalRoom.enemies.length > 0 && game.rollPercentage(60)) goalRoom.lines[goalLine] += "after cleared";
  },
};
