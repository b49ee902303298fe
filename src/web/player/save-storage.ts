/** Keeps one game's SaveKey contents in the browser, under its save name. */
import type { EmbeddedCartridge } from "../../service/protocol.ts";
import { formatSaveFile, parseSaveFile, type SaveFile, type SavePages } from "./save-file.ts";

/** The longest lifetime that browsers allow: 400 days. */
const COOKIE_LIFETIME_SECONDS = 400 * 24 * 60 * 60;

/** Version 0.1.0 stored each page separately, under the game's title. */
const LEGACY_KEY_PATTERN = /^toady2600\/(.*)\/savekey\/(\d+)$/s;

/** Returns the pages that version 0.1.0 stored under `title`, or else under an earlier title of the same game. */
function readLegacyPages({ title, saves }: EmbeddedCartridge): SavePages {
  const pagesByTitle = new Map<string, SavePages>();
  for (const key of Object.keys(localStorage)) {
    const [, storedTitle, index] = LEGACY_KEY_PATTERN.exec(key) ?? [];
    if (index)
      pagesByTitle.set(storedTitle, [
        ...(pagesByTitle.get(storedTitle) ?? []),
        [Number(index), localStorage.getItem(key) ?? ""],
      ]);
  }
  const hasSignature = (pages: SavePages): boolean =>
    pages.some(([, page]) => saves && page.startsWith(saves.signature));
  const pages = pagesByTitle.get(title) ?? [...pagesByTitle.values()].find(hasSignature) ?? [];
  return parseSaveFile(formatSaveFile("", pages))?.pages ?? [];
}

/** Every method throws if the browser refuses storage, as it can in an iframe or a private window. */
export class SaveStorage {
  readonly name: string;
  private readonly cartridge: EmbeddedCartridge;
  private readonly key: string;
  private readonly cookiePrefix: string;

  constructor(cartridge: EmbeddedCartridge) {
    this.cartridge = cartridge;
    this.name = cartridge.saves?.name ?? cartridge.title;
    this.key = `toady2600/save/${this.name}`;
    this.cookiePrefix = `toady2600-save-${new TextEncoder().encode(this.name).toHex()}=`;
  }

  readPages(): SavePages {
    return this.readNewestFile()?.pages ?? readLegacyPages(this.cartridge);
  }

  writePages(pages: SavePages): void {
    // The time increases even if the clock has been set back.
    const text = formatSaveFile(this.name, pages, Math.max(Date.now(), (this.readNewestFile()?.time ?? 0) + 1));
    localStorage.setItem(this.key, text);
    if (!this.cartridge.sharesSavesBetweenPorts) return;
    // biome-ignore lint/suspicious/noDocumentCookie: the emulated EEPROM needs synchronous access
    document.cookie = `${this.cookiePrefix}${encodeURIComponent(text)}; Max-Age=${COOKIE_LIFETIME_SECONDS}; SameSite=Strict`;
  }

  /** Each port has its own `localStorage`, but all ports of a host share its cookies. */
  private readNewestFile(): SaveFile | undefined {
    const cookies = this.cartridge.sharesSavesBetweenPorts ? document.cookie.split("; ") : [];
    const cookie = cookies.find((text) => text.startsWith(this.cookiePrefix))?.slice(this.cookiePrefix.length);
    return [localStorage.getItem(this.key), cookie && decodeURIComponent(cookie)]
      .flatMap((text) => parseSaveFile(text) ?? [])
      .sort((a, b) => b.time - a.time)[0];
  }
}
