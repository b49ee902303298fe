import { InvalidArgumentError } from "commander";

export function parseInteger(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError(`Expected a non-negative integer; got "${text}".`);
  return Number(text);
}
