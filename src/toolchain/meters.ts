import type { Report } from "./report.ts";

/** The worst-case use of one resource. */
export interface Meter {
  readonly name: string;
  readonly used: number;
  readonly size: number;
  readonly unit: "cycles" | "bytes";
  readonly note: string;
}

/** Returns the resource meters that the terminal and the studio show. */
export const createMeters = ({ time, ram, rom, scheme }: Report): Meter[] => [
  ...time.windows.map(({ window, worst, budget, name }): Meter => {
    const title = window[0].toUpperCase() + window.slice(1);
    return { name: title, used: worst, size: budget, unit: "cycles", note: name };
  }),
  { name: "RAM", used: ram.used, size: ram.size, unit: "bytes", note: `${ram.stack.bytes} are stack` },
  { name: "ROM", used: rom.used, size: rom.size, unit: "bytes", note: scheme },
];
