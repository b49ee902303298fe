/** The record of new presses that `wasPressed` reads. */
import { defineFeature } from "../../tables/feature.ts";
import { buttons, inputRequests } from "./script-api.ts";

function recordPresses(pressedKeys: number): void {
  buttons.pressedKeys = pressedKeys;
}

export const scriptInput = defineFeature({
  name: "input",
  isUsed: () => inputRequests.resources.includes("presses"),
  state: { buttons },
  hooks: { onButtonsRead: recordPresses },
});
