/** Holds the texts that `say` and pickups request while another is open. */
import { makeResizable, setStateLength } from "../../../lang/index.ts";
import { array, ram } from "../../../lang/public.ts";
import { showText } from "../../runtime/screens/text.ts";
import { createResourceList } from "../../schema/script-resources.ts";
import { game, INDEX_TYPES, Screen } from "../../schema/state.ts";
import { defineFeature } from "../../tables/feature.ts";

/** Effect derivation requests the number of texts that can wait at once, unless that is 0. */
export const queueLengths = createResourceList<number>("queueLengths");

/** An empty entry is 0, the index of the death text. */
const textQueue = ram({ texts: makeResizable(array(1, INDEX_TYPES.text)) });

/** A text that is open or already waiting is not repeated. */
export function enqueueText(text: number): boolean {
  if (game.screen !== Screen.Text) return false;
  if (text === game.text) return true;
  for (let index = 0; index < textQueue.texts.length; index++) {
    if (textQueue.texts[index] !== 0 && textQueue.texts[index] !== text) continue;
    textQueue.texts[index] = text;
    break;
  }
  return true;
}

function showQueuedText(): void {
  const { texts } = textQueue;
  if (game.screen !== Screen.Redraw || texts[0] === 0) return;
  showText(texts[0]);
  for (let index = 1; index < texts.length; index++) texts[index - 1] = texts[index];
  texts[texts.length - 1] = 0;
}

function clearQueue(): void {
  for (let index = 0; index < textQueue.texts.length; index++) textQueue.texts[index] = 0;
}

export const textQueueFeature = defineFeature({
  name: "text-queue",
  isUsed: () => queueLengths.resources.length > 0,
  state: { textQueue },
  resizeState: () => setStateLength(textQueue.texts, Math.max(...queueLengths.resources)),
  hooks: { interceptText: enqueueText, onTextClose: showQueuedText, onRestoreBegin: clearQueue },
});
