import { SaveKey } from "../../emulator/savekey.ts";
import { decodePages, encodePages, type SavePages } from "./save-file.ts";
import type { SaveStorage } from "./save-storage.ts";

/** Longer than any pause within one I2C step, and shorter than a frame. */
const IDLE_CYCLES = 10_000;

/**
 * A SaveKey whose memory is the browser's storage. The cartridge reads what any tab has saved, and a write that the
 * browser refuses is missing when the cartridge reads it back.
 */
export class StoredSaveKey extends SaveKey {
  /** False if the last storage access threw. */
  isPersistent = true;
  private readonly storage: SaveStorage;
  /** The contents after a write that the browser refused. They can still be exported. */
  private refusedPages: SavePages | undefined;
  /** The contents of an imported file that the browser refused to store. They last until the page is closed. */
  private importedPages: SavePages | undefined;
  private lastAccessCycle = -Infinity;

  constructor(storage: SaveStorage) {
    super();
    this.storage = storage;
    this.loadPages();
  }

  override writePort(address: number, value: number, cycle: number): void {
    if (Math.abs(cycle - this.lastAccessCycle) > IDLE_CYCLES) decodePages(this.loadPages(), this.memory);
    this.lastAccessCycle = cycle;
    const { writeCount } = this;
    super.writePort(address, value, cycle);
    if (this.writeCount === writeCount) return;
    const pages = encodePages(this.memory);
    this.refusedPages = this.storePages(pages) ? undefined : pages;
    decodePages(this.loadPages(), this.memory);
  }

  exportPages(): SavePages {
    return this.refusedPages ?? this.loadPages();
  }

  importPages(pages: SavePages): void {
    this.refusedPages = undefined;
    if (!this.storePages(pages)) this.importedPages = pages;
  }

  private loadPages(): SavePages {
    try {
      return this.importedPages ?? this.storage.readPages();
    } catch {
      this.isPersistent = false;
      return [];
    }
  }

  private storePages(pages: SavePages): boolean {
    try {
      this.storage.writePages(pages);
      this.importedPages = undefined;
      this.isPersistent = true;
    } catch {
      this.isPersistent = false;
    }
    return this.isPersistent;
  }
}
