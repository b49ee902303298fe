/** The fields that the kernels and the TIA read without a byte of RAM of their own. */
import type { ExternalStorage } from "../compiler/external-state.ts";
import { type CellReference, type Field, getCellReference } from "../lang/index.ts";
import { REGISTERS } from "../vcs/hardware.ts";
import { AUDIO_REGISTERS } from "../vcs/ports.ts";
import type { state } from "./program.ts";

/** `drawRoom` copies these fields of `hero` to `display`, and nothing changes them from then until the kernel runs. */
const HERO_FIELDS_BY_DISPLAY_FIELD = { heroX: "x", heroY: "y", health: "health", maxHealth: "maxHealth" };

const getField = (block: object, name: string): Field => (getCellReference(block, name) as CellReference).field;

export const listExternalState = ({ audio, display, hero }: typeof state): Map<Field, ExternalStorage> =>
  new Map([
    ...Object.entries(AUDIO_REGISTERS).map(([name, register]): [Field, ExternalStorage] => [
      getField(audio[0], name),
      { kind: "registers", address: REGISTERS.get(register) as number },
    ]),
    ...Object.entries(HERO_FIELDS_BY_DISPLAY_FIELD).map(([name, heroName]): [Field, ExternalStorage] => [
      getField(display, name),
      { kind: "copy", original: getField(hero, heroName) },
    ]),
  ]);
