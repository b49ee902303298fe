/**
 * SaveKey storage, at one I2C step per frame. Saves alternate between two slots, each in its own EEPROM page, because a
 * power failure can corrupt the whole page being written. The valid slot with the later serial number is the current
 * save. In the scratch area, the game probes pairs of pages until one is erased or has its signature.
 *
 * A record is the game's signature, the save's tag, a serial number, the save's symbols, and two checksum bytes.
 */

import { int, ram, type Script, script, u8 } from "../../../lang/public.ts";
import { display, I2C, saveKey, TEXT_CELLS } from "../../display/index.ts";
import { LEGACY_LENGTH, LENGTH_TAG, readSymbol, setSaveTag, writeSymbol } from "../saves/bits.ts";
import { getSaveTables } from "../saves/table-types.ts";

/** The bits of `storage.status`. */
export const SaveKeyStatus = {
  Present: 1,
  /** The pair of pages holds bytes that are not a save of this game and version. */
  ForeignData: 2,
  Signature: 4,
  Save: 8,
  /** The running game was loaded from, or stored to, the save whose serial number is `storage.serial`. */
  Current: 16,
  /** Every pair of pages is occupied, so the game is back at its first pair. */
  AreaFull: 32,
} as const;

export const SaveKeyRequest = {
  Search: 0,
  Load: 1,
  /** Writes, unless that requires confirmation. */
  Store: 2,
  Overwrite: 3,
  /** The remaining values are the later phases of `Load` and of a store. */
  Restore: 4,
  Write: 5,
  Verify: 6,
} as const;
export type SaveKeyRequest = (typeof SaveKeyRequest)[keyof typeof SaveKeyRequest];

export const storage = ram({
  status: u8,
  request: int(0, SaveKeyRequest.Verify),
  /** Bit 0 of a serial number is its slot index. */
  serial: u8,
  newestSerial: u8,
  recordSerial: u8,
  /** The page being accessed, counted from `firstPage`. Bit 0 is the slot index. */
  page: u8,
  offset: u8,
  checksumOffset: u8,
  operation: script,
});

/** To save RAM, the running checksum uses the last two text cells, which no screen displays. */
const SUM_CELL = TEXT_CELLS - 2;
const SUM_OF_SUMS_CELL = TEXT_CELLS - 1;

export const PAGE_BYTES = 64;
export const SIGNATURE_LENGTH = 3;
const TAG_OFFSET = SIGNATURE_LENGTH;
const SERIAL_OFFSET = TAG_OFFSET + 1;
const SYMBOLS_OFFSET = SERIAL_OFFSET + 1;
export const MAX_SAVE_LENGTH = PAGE_BYTES - SYMBOLS_OFFSET - 2;

const WRITE_ADDRESS = 0xa0;
const READ_ADDRESS = 0xa1;
const ERASED = 0xff;

const hasStatus = (mask: number): boolean => (storage.status & mask) !== 0;

function requestBusStep(step: number, data: number): void {
  saveKey.step = step;
  saveKey.data = data;
}

/** Adds `saveKey.data` to the checksum, which starts at the tag, and advances to the next byte. */
function advanceRecord(): void {
  const { layout, checksumSeeds } = getSaveTables();
  if (storage.offset === TAG_OFFSET) {
    const seed = checksumSeeds[layout.readsLegacySaves && saveKey.data < LENGTH_TAG ? 1 : 0];
    display.cells[SUM_CELL] = seed.sum;
    display.cells[SUM_OF_SUMS_CELL] = seed.sumOfSums;
  }
  if (storage.offset < storage.checksumOffset) {
    display.cells[SUM_CELL] += saveKey.data;
    display.cells[SUM_OF_SUMS_CELL] += display.cells[SUM_CELL];
  } else display.cells[SUM_CELL] = display.cells[SUM_OF_SUMS_CELL];
  storage.offset++;
}

function getRecordByte(): number {
  const { offset } = storage;
  if (offset < SERIAL_OFFSET) return getSaveTables().header[offset];
  if (offset === SERIAL_OFFSET) return storage.serial;
  return offset < storage.checksumOffset ? readSymbol(offset - SYMBOLS_OFFSET) : display.cells[SUM_CELL];
}

/** Returns false if `saveKey.data` shows that the record is corrupt, or is not one that this game can load. */
function processReceivedByte(): boolean {
  const { header, layout, version } = getSaveTables();
  const { offset } = storage;
  const byte = saveKey.data;
  if (offset < TAG_OFFSET) return byte === header[offset];
  if (offset >= storage.checksumOffset) return byte === display.cells[SUM_CELL];
  if (offset === TAG_OFFSET) {
    storage.status |= SaveKeyStatus.Signature;
    if (layout.readsLegacySaves && byte === version) storage.checksumOffset = SYMBOLS_OFFSET + LEGACY_LENGTH;
    else if (byte < LENGTH_TAG + layout.formats[0].minLength || byte > LENGTH_TAG + layout.length) return false;
    else storage.checksumOffset = SYMBOLS_OFFSET + byte - LENGTH_TAG;
  } else if (offset === SERIAL_OFFSET) storage.recordSerial = byte;
  return true;
}

function acceptRecord(): void {
  if (storage.request === SaveKeyRequest.Restore) storage.status |= SaveKeyStatus.Current;
  if (!hasStatus(SaveKeyStatus.Save) || ((storage.recordSerial - storage.newestSerial) & 0xff) < 0x80)
    storage.newestSerial = storage.recordSerial;
  storage.status |= SaveKeyStatus.Save;
}

/** A page counts as erased only if every byte that a save would overwrite is. */
function* readRecord(): Script {
  requestBusStep(I2C.start, READ_ADDRESS);
  yield;
  let isValid = true;
  do {
    saveKey.step = I2C.receive;
    yield;
    isValid &&= processReceivedByte();
    if (!isValid && saveKey.data !== ERASED) {
      storage.status |= SaveKeyStatus.ForeignData;
      break;
    }
    advanceRecord();
  } while (storage.offset < ((storage.checksumOffset + 2) & 0xff));
  if (isValid) acceptRecord();
  saveKey.step = I2C.receiveLast;
}

function* writeRecord(): Script {
  do {
    requestBusStep(I2C.send, getRecordByte());
    advanceRecord();
    yield;
  } while (storage.offset < SYMBOLS_OFFSET + getSaveTables().layout.length + 2);
  // The EEPROM's write cycle takes 5 ms after the stop condition, so it ends before the next frame.
  saveKey.step = I2C.stop;
}

/** A first save goes to slot 1, so reading that slot first shows sooner that a pair is in use. */
function beginPagePair(): void {
  storage.page |= 1;
  storage.status &= SaveKeyStatus.Present | SaveKeyStatus.Current | SaveKeyStatus.AreaFull;
}

/** Runs after both pages of a pair have been read. Returns false if the request is complete. */
function selectNextPhase(): boolean {
  const { pageMask, pageOffset } = getSaveTables();
  const ownershipMask = SaveKeyStatus.ForeignData | SaveKeyStatus.Signature | SaveKeyStatus.AreaFull;
  if (pageMask > 1 && (storage.status & ownershipMask) === SaveKeyStatus.ForeignData) {
    storage.page = (storage.page + 2) & pageMask;
    if (storage.page === pageOffset) storage.status |= SaveKeyStatus.AreaFull;
    beginPagePair();
    return true;
  }
  if (!hasStatus(SaveKeyStatus.Save)) storage.newestSerial = 0;
  if (!hasStatus(SaveKeyStatus.Save) || storage.newestSerial !== storage.serial)
    storage.status &= ~SaveKeyStatus.Current;
  storage.serial = storage.newestSerial;
  const { request } = storage;
  // A store needs confirmation to replace foreign data, or a save that the running game does not continue.
  const contents = storage.status & (SaveKeyStatus.ForeignData | SaveKeyStatus.Save | SaveKeyStatus.Current);
  const isReplaceable = contents === 0 || contents === (SaveKeyStatus.Save | SaveKeyStatus.Current);
  if (request === SaveKeyRequest.Load) storage.request = SaveKeyRequest.Restore;
  else if (request === SaveKeyRequest.Overwrite || (request === SaveKeyRequest.Store && isReplaceable)) {
    storage.request = SaveKeyRequest.Write;
    storage.status |= SaveKeyStatus.Current;
    storage.serial++;
  } else return false;
  storage.page |= storage.serial & 1;
  return true;
}

/**
 * Every request starts with a search, because another console or browser tab may have saved since the last one. A
 * store ends with another, so it succeeds only once it has been read back. Each iteration accesses one page.
 */
function* runSaveKeyOperation(): Script {
  const { firstPage, pageOffset, pageMask, layout } = getSaveTables();
  storage.page = pageOffset;
  storage.status &= ~SaveKeyStatus.AreaFull;
  beginPagePair();
  while (true) {
    requestBusStep(I2C.start, WRITE_ADDRESS);
    yield;
    if (saveKey.step !== I2C.done) {
      storage.status = 0;
      return;
    }
    storage.status |= SaveKeyStatus.Present;
    requestBusStep(I2C.send, (firstPage + (storage.page & pageMask)) >> 2);
    yield;
    requestBusStep(I2C.send, ((firstPage + storage.page) << 6) & 0xff);
    storage.offset = 0;
    storage.checksumOffset = SYMBOLS_OFFSET + layout.length;
    yield;
    if (storage.request === SaveKeyRequest.Write) yield* writeRecord();
    else yield* readRecord();
    yield;
    if (storage.request === SaveKeyRequest.Write) {
      storage.request = SaveKeyRequest.Verify;
      beginPagePair();
    } else if (storage.request === SaveKeyRequest.Restore) return;
    else if (storage.page & 1) storage.page--;
    else if (!selectNextPhase()) return;
  }
}

/** Must be called at most once per frame, on a blank or text screen. Returns false if no operation is running. */
export const stepSaveKeyOperation = (): boolean => !storage.operation.next().done;

/** Must follow each step of a load. It is separate from the step, which also runs in vertical blank, to shorten that. */
export function restoreReceivedByte(): void {
  const { offset } = storage;
  if (storage.request !== SaveKeyRequest.Restore || offset > storage.checksumOffset) return;
  if (offset === TAG_OFFSET + 1) setSaveTag(saveKey.data);
  else if (offset > SYMBOLS_OFFSET) writeSymbol(offset - 1 - SYMBOLS_OFFSET, saveKey.data);
}

export function startSaveKeyOperation(): void {
  storage.operation = runSaveKeyOperation();
}
