import { type Bus, Region, RIOT_RAM_BYTES } from "./bus.ts";
import { AbstractCartridge } from "./core.ts";

/** The bus of 6502.ts, which holds the last value on the data lines. */
interface DataBus {
  getLastDataBusValue(): number;
}

/** A 6502.ts cartridge that delegates to a `Bus`, so that it supports every scheme, including those that 6502.ts lacks. */
export class BusCartridge extends AbstractCartridge {
  private readonly bus: Bus;
  private dataBus?: DataBus;

  constructor(bus: Bus) {
    super();
    this.bus = bus;
  }

  override setBus(dataBus: object): this {
    this.dataBus = dataBus as DataBus;
    return this;
  }

  override randomize(generator: { int(max: number): number }): void {
    const { ram } = this.bus;
    for (let index = RIOT_RAM_BYTES; index < ram.length; index++) ram[index] = generator.int(0xff);
  }

  override read(address: number): number {
    const { bus } = this;
    // The cartridge port has no read/write line, so a read of the write port stores the last value on the data bus.
    if (bus.getRegion(address) === Region.RamWritePort) bus.write(address, this.dataBus?.getLastDataBusValue() ?? 0);
    return bus.read(address);
  }

  override peek(address: number): number {
    return this.bus.peek(address);
  }

  override write(address: number, value: number): void {
    this.bus.write(address, value);
  }
}
