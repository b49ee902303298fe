/** The script of the page that `play` serves and `export` writes. Its markup is page.html. */

import { KEYS } from "../../emulator/keys.ts";
import type { EmbeddedCartridge } from "../../service/protocol.ts";
import { TV_STANDARDS } from "../../vcs/tv.ts";
import { downloadFile } from "../download.ts";
import { getElement } from "./elements.ts";
import { Player } from "./player.ts";
import { SaveStorage } from "./save-storage.ts";
import { bindSavesDialog } from "./saves-dialog.ts";
import { StoredSaveKey } from "./stored-savekey.ts";

const cartridge: EmbeddedCartridge = JSON.parse(getElement("cartridge").textContent);
const saveStorage = new SaveStorage(cartridge);
const saveKey = new StoredSaveKey(saveStorage);
const getOpenDialog = (): HTMLDialogElement | null => document.querySelector("dialog[open]");
const hasCrashed = (): boolean => !getElement("crash").hidden;

const player = new Player(getElement<HTMLCanvasElement>("screen"), document.body, {
  afterFrame(): void {
    getElement("unsaved").hidden = saveKey.isPersistent || !cartridge.saves;
  },
  onGamepadResume(): void {
    getOpenDialog()?.close();
    if (hasCrashed()) restartConsole();
    else setPaused(false);
  },
  onCrash(message): void {
    getElement("crash-message").textContent = message;
    getElement("crash").hidden = false;
    getElement("restart").focus();
  },
});
player.loadCartridge(cartridge, saveKey);

function setPaused(isPaused: boolean): void {
  if (hasCrashed()) return;
  player.setPaused(isPaused);
  getElement("overlay").hidden = !isPaused;
  getElement("pause").ariaPressed = String(isPaused);
}

function restartConsole(): void {
  getOpenDialog()?.close();
  getElement("restart").blur();
  getElement("crash").hidden = true;
  saveKey.cutPower(Infinity);
  player.loadCartridge(cartridge, saveKey);
  setPaused(false);
}

function showDialog(id: string): void {
  setPaused(true);
  getElement<HTMLDialogElement>(id).showModal();
}

function downloadRom(): void {
  // Stella reads the television standard from the file name.
  const name = `${cartridge.title}${cartridge.tv === "ntsc" ? "" : ` (${TV_STANDARDS[cartridge.tv].fileNameTag})`}.bin`;
  downloadFile(name, Uint8Array.fromBase64(cartridge.rom));
}

const actions: Readonly<Record<string, { readonly shortcut?: string; runAction(): void }>> = {
  pause: { shortcut: "p", runAction: (): void => setPaused(!player.isPaused) },
  mute: {
    shortcut: "m",
    runAction(): void {
      player.audioOutput.isMuted = !player.audioOutput.isMuted;
      getElement("mute").ariaPressed = String(player.audioOutput.isMuted);
    },
  },
  fullscreen: {
    shortcut: "f",
    runAction: (): void =>
      void (document.fullscreenElement ? document.exitFullscreen() : getElement("stage").requestFullscreen()),
  },
  saves: { runAction: (): void => showDialog("saves-dialog") },
  help: { shortcut: "h", runAction: (): void => showDialog("help-dialog") },
  download: { runAction: downloadRom },
};

for (const [id, { shortcut, runAction }] of Object.entries(actions)) {
  getElement(id).addEventListener("click", (event) => {
    // Remove the focus after a mouse click, so that Space controls the game and not this button.
    if (event.detail > 0) getElement(id).blur();
    runAction();
  });
  document.addEventListener("keydown", (event) => {
    if (getOpenDialog()) return;
    if (event.key.toLowerCase() === shortcut && !(event.ctrlKey || event.metaKey || event.altKey || event.repeat))
      runAction();
  });
}

getElement("overlay").addEventListener("click", () => setPaused(false));
getElement("restart").addEventListener("click", restartConsole);
bindSavesDialog(saveKey, saveStorage.name, restartConsole);
document.addEventListener("visibilitychange", () => document.hidden && setPaused(true));
for (const element of document.querySelectorAll<HTMLElement>("[data-touch]")) {
  const key = KEYS.find((name) => name === element.dataset.touch);
  player.controls.bindTouch(element, key);
}

getElement("fullscreen").hidden = !document.fullscreenEnabled;
getElement("saves").hidden = !cartridge.saves;
const unusedControls = player.controls.hasSecondButton ? ".one-button" : ".two-buttons";
for (const element of document.querySelectorAll(unusedControls)) element.remove();
// The page's descriptions of the controls are those of an adventure.
for (const element of document.querySelectorAll<HTMLElement>("#help-dialog th small, #saves-dialog > p:first-of-type"))
  element.hidden = !!cartridge.hasOtherControls;
for (const element of document.querySelectorAll<HTMLElement>("[data-other-controls]"))
  element.hidden = !cartridge.hasOtherControls;
getElement("title").textContent = cartridge.title;
document.title = cartridge.title;
