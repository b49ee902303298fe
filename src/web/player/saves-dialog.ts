/** The dialog that exports and imports a save file. */
import { downloadFile } from "../download.ts";
import { getElement } from "./elements.ts";
import { formatSaveFile, parseSaveFile, type SaveFile } from "./save-file.ts";
import type { StoredSaveKey } from "./stored-savekey.ts";

/** More than the JSON of a full EEPROM. */
const MAX_FILE_BYTES = 100_000;

/** Calls `onImport` after the SaveKey's contents have been replaced. */
export function bindSavesDialog(saveKey: StoredSaveKey, saveName: string, onImport: () => void): void {
  const fileInput = getElement<HTMLInputElement>("save-file");
  /** A file that replaces the current save if the player confirms it. */
  let pendingFile: SaveFile | undefined;

  function showMessage(text: string, fileToConfirm?: SaveFile): void {
    pendingFile = fileToConfirm;
    getElement("saves-message").textContent = text;
    getElement("confirm-import").hidden = !fileToConfirm;
  }

  getElement("export-save").addEventListener("click", () => {
    const pages = saveKey.exportPages();
    if (pages.length > 0) downloadFile(`${saveName}.save.json`, formatSaveFile(saveName, pages));
    showMessage(pages.length > 0 ? "" : "There is no save yet. Press Select during play, then Fire.");
  });
  getElement("import-save").addEventListener("click", () => fileInput.click());
  fileInput.addEventListener("change", async () => {
    const [file] = fileInput.files ?? [];
    fileInput.value = "";
    if (!file) return;
    const saveFile = file.size <= MAX_FILE_BYTES ? parseSaveFile(await file.text()) : undefined;
    if (!saveFile) showMessage(`${file.name} is not a save file. Choose a file that “Export save” wrote.`);
    else if (saveFile.name !== saveName) showMessage(`${file.name} belongs to another game (${saveFile.name}).`);
    else showMessage(`${file.name} will replace this browser's save, and the game will restart.`, saveFile);
  });
  getElement("confirm-import").addEventListener("click", () => {
    if (pendingFile) saveKey.importPages(pendingFile.pages);
    onImport();
  });
  getElement("saves-dialog").addEventListener("close", () => showMessage(""));
}
