import { buildCartridge, type Cartridge } from "../../src/adventure/build.ts";
import { openRepositoryProject } from "./projects.ts";

let cartridge: Cartridge | undefined;

/** Returns Mirewood's cartridge, which each worker builds once. Tests must not modify it. */
export function getMirewoodCartridge(): Cartridge {
  cartridge ??= buildCartridge(openRepositoryProject("games/mirewood"));
  return cartridge;
}
