/** Generates the code that detects contact between one room's custom objects and the hero or the weapon. */
import { input } from "../../display/index.ts";
import { hurtHero, KEY_BY_FACING } from "../../runtime/hero.ts";
import { composeSteps } from "../../runtime/hook-dispatch.ts";
import { ACTIVATION_RADIUS } from "../../runtime/room-objects.ts";
import { STEP_X, STEP_Y } from "../../runtime/weapon.ts";
import { hero, weapon } from "../../schema/state.ts";
import { continuePush } from "./blocks.ts";
import type { RoomEntry } from "./entries.ts";
import { ANY_OBJECT, interaction, NO_OBJECT, objectMasks } from "./state.ts";
import { getCustomObjectTables } from "./table-types.ts";

/** The hero touches a solid object that is within this distance of the point that is as far ahead. */
const PROBE_RADIUS = 4;
const [PROBE_X, PROBE_Y] = [STEP_X, STEP_Y].map((steps) => steps.map((step) => step * PROBE_RADIUS + PROBE_RADIUS));

/** Tests a box whose bottom right corner is at `right`, `bottom`. Returns the index of an object, or `NO_OBJECT`. */
type ContactTest = (right: number, bottom: number) => number;

/** Returns a test that runs the handler of the first of `entries` whose position is in the box. */
const createContactTest = (
  entries: readonly RoomEntry[],
  getExtent: () => number,
  createHandler: (entry: RoomEntry) => () => void,
): ContactTest =>
  entries.reduceRight<ContactTest>(
    (testOtherObjects, entry) => {
      const { position, index, bit, isPermanent } = entry;
      const handleContact = createHandler(entry);
      return function testObject(right, bottom): number {
        if (
          ((right - position.x) & 0xff) > getExtent() ||
          ((bottom - position.y) & 0xff) > getExtent() ||
          !(isPermanent || objectMasks.present & bit)
        )
          return testOtherObjects(right, bottom);
        handleContact();
        return index;
      };
    },
    () => NO_OBJECT,
  );

function startInteraction(index: number, script: number): void {
  interaction.index = index;
  interaction.script = getCustomObjectTables().scripts[script]();
  interaction.isRunning = true;
}

const createTouchHandler = ({ index, isBlock, touchScript, damage }: RoomEntry) =>
  function handleTouch(): void {
    if (isBlock) continuePush(index);
    else if (touchScript !== 0 && interaction.touchedIndex !== index && interaction.touchedIndex !== ANY_OBJECT)
      startInteraction(index, touchScript);
    else if (damage !== 0) hurtHero(damage, hero.facing ^ 1);
  };

const createHitHandler = ({ index, hitScript }: RoomEntry) =>
  function handleHit(): void {
    interaction.hasHit = true;
    startInteraction(index, hitScript);
  };

function createTouchDetector(entries: readonly RoomEntry[]): () => void {
  const [solidEntries, otherEntries] = [true, false].map((isSolid) =>
    entries.filter((entry) => entry.isSolid === isSolid),
  );
  const testSolidObjects = createContactTest(solidEntries, () => 2 * PROBE_RADIUS, createTouchHandler);
  const testOtherObjects = createContactTest(otherEntries, () => 2 * ACTIVATION_RADIUS, createTouchHandler);
  return function detectTouch(): void {
    let index: number = NO_OBJECT;
    if (solidEntries.length > 0 && input.keys & KEY_BY_FACING[hero.facing])
      index = testSolidObjects(hero.x + PROBE_X[hero.facing], hero.y + PROBE_Y[hero.facing]);
    if (index === NO_OBJECT) index = testOtherObjects(hero.x + ACTIVATION_RADIUS, hero.y + ACTIVATION_RADIUS);
    interaction.touchedIndex = index;
  };
}

/** A weapon starts one script each time that it is armed. It is advanced by 1, because it stops at a solid object. */
function createHitDetector(entries: readonly RoomEntry[]): () => void {
  const testObjects = createContactTest(entries, () => 2 * weapon.hitRadius, createHitHandler);
  return function detectHit(): void {
    if (weapon.power === 0) interaction.hasHit = false;
    else if (!interaction.hasHit && !interaction.isRunning)
      testObjects(
        (weapon.x + weapon.hitRadius + STEP_X[weapon.facing]) & 0xff,
        (weapon.y + weapon.hitRadius + STEP_Y[weapon.facing]) & 0xff,
      );
  };
}

export function createContactDetector(entries: readonly RoomEntry[]): () => void {
  const touchableEntries = entries.filter(({ isBlock, touchScript, damage }) => isBlock || touchScript || damage);
  const hittableEntries = entries.filter(({ hitScript }) => hitScript);
  return composeSteps([
    ...(touchableEntries.length > 0 ? [createTouchDetector(touchableEntries)] : []),
    ...(hittableEntries.length > 0 ? [createHitDetector(hittableEntries)] : []),
  ]);
}
