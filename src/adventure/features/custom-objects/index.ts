/** The objects of `defineObject`: solid or not, with their own scripts. */
import { BIT_MASKS } from "../../runtime/flags.ts";
import { FIRST_GATE_POLL_INDEX } from "../../runtime/rooms.ts";
import { hero, room } from "../../schema/state.ts";
import { defineFeature, defineTables } from "../../tables/feature.ts";
import { assumeField } from "../../tables/scenarios.ts";
import { createObjectLoop, getMover, getRoomRoutines, getScriptedMover } from "./access.ts";
import { applyActivation } from "./activation.ts";
import { pushBlock } from "./blocks.ts";
import { createCallModels } from "./call-models.ts";
import { redrawAllObjects, redrawObjectAt } from "./drawing.ts";
import { ANY_OBJECT, interaction, movers, ObjectEvent, objectMasks } from "./state.ts";
import { getCustomObjectTables } from "./table-types.ts";
import { createCustomObjectTables, customObjectSprites } from "./tables.ts";

const initialiseObjects = createObjectLoop(function initialiseObject(page, entry, index): void {
  const { uses, behaviours } = getCustomObjectTables();
  const { isMover, isPermanent, x, y, facing, behaviour } = page.entries[entry];
  if (isPermanent) objectMasks.present |= BIT_MASKS[index];
  if (!uses.isMover || !isMover) return;
  getMover(index).x = x;
  getMover(index).y = y;
  if (!uses.behaviour || behaviour === 0) return;
  const self = getScriptedMover(index);
  self.facing = facing;
  self.behaviourScript = behaviours[behaviour](self);
});

function resetObjects(): void {
  objectMasks.present = 0;
  objectMasks.active = 0;
  interaction.script = getCustomObjectTables().scripts[0]();
  interaction.isRunning = false;
  interaction.event = ObjectEvent.None;
  interaction.touchedIndex = ANY_OBJECT;
  interaction.hasMovedBlock = false;
  initialiseObjects();
}

/** The walls have just been loaded, and so lack the solid objects. */
function drawObjects(): void {
  toggleSolidCells();
  redrawAllObjects();
}

function updateObjects(): void {
  getRoomRoutines().resumeBehaviours();
  if (!interaction.isRunning) getRoomRoutines().detectContact();
  else if (interaction.script.next().done) interaction.isRunning = false;
}

function pollObjects(): void {
  if (room.pollIndex < FIRST_GATE_POLL_INDEX) getRoomRoutines().detectChange();
  else getRoomRoutines().animateObjects();
}

/** The kernel would draw a solid object's cells as wall behind its sprite. */
function toggleSolidCells(): void {
  getRoomRoutines().toggleSolidCells();
}

function processObjectEvent(): boolean {
  const event = interaction.event;
  if (event === ObjectEvent.None) return false;
  interaction.event = ObjectEvent.None;
  if (getCustomObjectTables().uses.isBlock && event === ObjectEvent.Push) pushBlock(interaction.eventIndex);
  else if (event === ObjectEvent.Activate) applyActivation(interaction.eventIndex);
  else redrawObjectAt(interaction.eventIndex);
  return true;
}

function startObjectScripts(): void {
  const { scripts, behaviours } = getCustomObjectTables();
  const self = movers[hero.facing];
  for (const startScript of scripts) interaction.script = startScript();
  for (const behave of behaviours) self.behaviourScript = behave(self);
}

export const customObjects = defineFeature({
  name: "custom-objects",
  isUsed: ({ world }) => world.rooms.some((room) => room.customObjects.length > 0),
  state: { objectMasks, interaction, movers },
  tables: defineTables("custom-objects", createCustomObjectTables),
  sprites: customObjectSprites,
  hooks: {
    onRoomEnter: resetObjects,
    onRoomDraw: drawObjects,
    onPlayfieldToggle: toggleSolidCells,
    onPollIdle: pollObjects,
    interceptRoomUpdate: processObjectEvent,
    onRoomUpdate: updateObjects,
  },
  timing: {
    listAssumptions({ index }) {
      const { rowsByRoom, scripts, behaviours } = getCustomObjectTables();
      const scriptIndexes = new Set([0, ...rowsByRoom[index].flatMap((row) => [row.touchScript, row.hitScript])]);
      return [
        assumeField(interaction, "script", ...scriptIndexes.values().map((script) => scripts[script])),
        ...rowsByRoom[index].flatMap(({ behaviour }, slot) =>
          behaviour === 0 ? [] : assumeField(movers[slot], "behaviourScript", behaviours[behaviour]),
        ),
      ];
    },
  },
  proof: { callModels: createCallModels(), startScripts: startObjectScripts },
});
