import { heroAt, playSound, type Script, say, throwSwitch } from "toady2600";

/** Activates the room's switch once the hero has stood on the west stone and then on the east stone. */
export function* runSteppingStones(): Script {
  while (!heroAt(6, 7)) yield;
  playSound("pickup");
  while (!heroAt(24, 7)) yield;
  throwSwitch();
  say("stones");
}
