/** The address decoding of the console and its cartridge, shared by all emulators. */
import type { CartridgeScheme } from "../m6502/target.ts";

/** The 6507 has 13 address lines. */
export const ADDRESS_MASK = 0x1fff;

/** Address line 12 selects the cartridge. */
export const CARTRIDGE_SELECT = 0x1000;
const RIOT_SELECT = 0x80;
const RIOT_PORT_SELECT = 0x200;

/** The RIOT's RAM is at $80-$FF, and is mirrored at $180-$1FF, where the stack is. */
const RIOT_RAM_ADDRESS = 0x80;
export const RIOT_RAM_BYTES = 128;

/** The device that an address selects. `Bus.read` relies on the order: the three RAM regions come first. */
export const Region = { RiotRam: 0, RamWritePort: 1, RamReadPort: 2, Rom: 3, Hotspot: 4, Tia: 5, RiotPort: 6 } as const;
export type Region = (typeof Region)[keyof typeof Region];

/** Handles accesses to the TIA and to the RIOT's I/O and timer registers. `address` has 13 bits. */
export interface Peripherals {
  readRegister(address: number): number;
  writeRegister(address: number, value: number): void;
}

const NO_PERIPHERALS: Peripherals = { readRegister: () => 0, writeRegister(): void {} };

/** Returns the region of the 13-bit `address`, and its index: into `Bus.ram` for RAM, or the bank for a hotspot. */
function decodeAddress(scheme: CartridgeScheme, address: number): readonly [region: Region, index: number] {
  const selectedBank = scheme.getSelectedBank(address);
  if (selectedBank !== undefined) return [Region.Hotspot, selectedBank];
  if ((address & CARTRIDGE_SELECT) === 0) {
    if ((address & RIOT_SELECT) === 0) return [Region.Tia, 0];
    return address & RIOT_PORT_SELECT ? [Region.RiotPort, 0] : [Region.RiotRam, address % RIOT_RAM_BYTES];
  }
  if (scheme.ram) {
    const writeOffset = (address - scheme.ram.write) & ADDRESS_MASK;
    if (writeOffset < scheme.ram.size) return [Region.RamWritePort, RIOT_RAM_BYTES + writeOffset];
    const readOffset = (address - scheme.ram.read) & ADDRESS_MASK;
    if (readOffset < scheme.ram.size) return [Region.RamReadPort, RIOT_RAM_BYTES + readOffset];
  }
  return [Region.Rom, 0];
}

/** The results of `decodeAddress` for every 13-bit address. */
interface AddressMap {
  readonly regions: Uint8Array;
  readonly indexes: Uint16Array;
}

const addressMaps = new WeakMap<CartridgeScheme, AddressMap>();

function getAddressMap(scheme: CartridgeScheme): AddressMap {
  const cachedMap = addressMaps.get(scheme);
  if (cachedMap) return cachedMap;
  const map = { regions: new Uint8Array(ADDRESS_MASK + 1), indexes: new Uint16Array(ADDRESS_MASK + 1) };
  for (let address = 0; address <= ADDRESS_MASK; address++) {
    [map.regions[address], map.indexes[address]] = decodeAddress(scheme, address);
  }
  addressMaps.set(scheme, map);
  return map;
}

/** Returns the read address of each byte of `Bus.ram`. */
export const listRamAddresses = ({ ram }: CartridgeScheme): number[] => [
  ...Array.from({ length: RIOT_RAM_BYTES }, (_, offset) => RIOT_RAM_ADDRESS + offset),
  ...(ram ? Array.from({ length: ram.size }, (_, offset) => ram.read + offset) : []),
];

/** Bank switching, cartridge RAM and RIOT RAM for any `CartridgeScheme`. Its methods accept any mirror of an address. */
export class Bus {
  readonly scheme: CartridgeScheme;
  /** The RIOT's RAM, followed by the cartridge's. */
  readonly ram: Uint8Array;
  /** The offset in the ROM image of the selected bank. */
  bankOffset = 0;

  // These never change. They are #private so that `takeSnapshot` does not copy them.
  readonly #rom: Uint8Array;
  readonly #bankSize: number;
  readonly #regions: Uint8Array;
  readonly #indexes: Uint16Array;
  readonly #peripherals: Peripherals;

  /** Throws a `RangeError` if the size of `rom` does not match `scheme`. */
  constructor(rom: Uint8Array, scheme: CartridgeScheme, peripherals: Peripherals = NO_PERIPHERALS) {
    const expectedBytes = scheme.bankCount * scheme.bankSize;
    if (rom.length !== expectedBytes) {
      throw new RangeError(`the ROM image has ${rom.length} bytes; expected ${expectedBytes} for ${scheme.name}`);
    }
    const { regions, indexes } = getAddressMap(scheme);
    this.ram = new Uint8Array(RIOT_RAM_BYTES + (scheme.ram?.size ?? 0));
    this.scheme = scheme;
    this.#rom = rom;
    this.#bankSize = scheme.bankSize;
    this.#regions = regions;
    this.#indexes = indexes;
    this.#peripherals = peripherals;
  }

  /** The index of the selected bank. */
  get bank(): number {
    return this.bankOffset / this.#bankSize;
  }

  set bank(bank: number) {
    this.bankOffset = bank * this.#bankSize;
  }

  getRegion(address: number): Region {
    return this.#regions[address & ADDRESS_MASK] as Region;
  }

  /** Returns the index into `ram` of `address`, which must be in a RAM region. */
  getRamIndex(address: number): number {
    return this.#indexes[address & ADDRESS_MASK];
  }

  /** Returns the offset in the ROM image of `address` in the selected bank. */
  getRomOffset(address: number): number {
    return this.bankOffset + (address & (this.#bankSize - 1));
  }

  /** A CPU read. On hardware, a read of the write port also corrupts the byte; only `Atari` models that. */
  read(address: number): number {
    const region = this.#regions[address & ADDRESS_MASK];
    if (region < Region.Rom) return this.ram[this.#indexes[address & ADDRESS_MASK]];
    return region === Region.Rom ? this.#rom[this.getRomOffset(address)] : this.#readDevice(address & ADDRESS_MASK);
  }

  /** A CPU write. Writes to ROM and to the read port have no effect. */
  write(address: number, value: number): void {
    const region = this.#regions[address & ADDRESS_MASK];
    if (region <= Region.RamWritePort) this.ram[this.#indexes[address & ADDRESS_MASK]] = value;
    else if (region > Region.Rom) this.#writeDevice(address & ADDRESS_MASK, value);
  }

  /** Reads RAM or ROM without side effects. Returns 0 for a peripheral register. */
  peek(address: number): number {
    const region = this.getRegion(address);
    if (region < Region.Rom) return this.ram[this.getRamIndex(address)];
    return region <= Region.Hotspot ? this.#rom[this.getRomOffset(address)] : 0;
  }

  /** Writes RAM through either port. Has no effect if `address` is not in RAM. */
  poke(address: number, value: number): void {
    if (this.getRegion(address) < Region.Rom) this.ram[this.getRamIndex(address)] = value;
  }

  #readDevice(address: number): number {
    if (this.#regions[address] !== Region.Hotspot) return this.#peripherals.readRegister(address);
    this.bank = this.#indexes[address];
    return this.#rom[this.getRomOffset(address)];
  }

  #writeDevice(address: number, value: number): void {
    if (this.#regions[address] === Region.Hotspot) this.bank = this.#indexes[address];
    else this.#peripherals.writeRegister(address, value);
  }
}
