/** Room scripts that wait for conditions, and then open a door. */
import type { FeatureGenerator, GameDraft } from "../game-draft.ts";
import type { RoomDraft } from "../room-draft.ts";

/** Gives `room` a script of random steps that ends with `lastStatement`. */
export function addRoomScript(game: GameDraft, room: RoomDraft, lastStatement: string): void {
  const createStep = (): string =>
    game.roomActions.length > 0 && game.rollPercentage(30)
      ? game.pickElement(game.roomActions)()
      : `while (!(${game.pickElement(game.conditions)(room)})) yield;`;
  const steps = [...Array.from({ length: game.pickInteger(1, 3) }, createStep), lastStatement];
  const source = ["function* () {", ...steps.map((step) => `  ${step}`), "}"].join("\n    ");
  room.lines.push(`script ${game.addEntry("scripts", game.createName("script"), source)}`);
  room.hasScript = true;
}

export const roomScripts: FeatureGenerator = {
  name: "room scripts",
  percentage: 50,
  addFeature(game) {
    const createTileTest = (room: RoomDraft): string => {
      const { column, row } = room.reserveTile();
      // The tile 0,0 is always a wall.
      return game.rollPercentage(4) ? "heroAt(0, 0)" : `heroAt(${column}, ${row})`;
    };
    game.conditions.push(createTileTest, createTileTest, createTileTest, () =>
      game.pickElement(["isCleared()", "isCleared()", "random() < 40", "hero.y < 20"]),
    );
    game.roomActions.push(() => `yield* wait(${game.pickInteger(1, 90)});`);
    game.addGate(({ lastRoomBefore }) => {
      const room = game.rooms[game.pickInteger(0, lastRoomBefore)];
      if (room.hasScript) return undefined;
      const flag = game.addFlag();
      addRoomScript(game, room, `setFlag("${flag}");`);
      return ["door", `until ${flag}`];
    });
  },
};
