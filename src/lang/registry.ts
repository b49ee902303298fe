import { createBlock, createPool, type Field, getFields, type Pool } from "./state.ts";
import type { Shape, State } from "./types.ts";

/** Records the state that one instance of a program's modules declares. Each load has its own registry. */
export class StateRegistry {
  /** The fields of each block, in declaration order. */
  readonly blocks: (readonly Field[])[] = [];
  /** The call stack of each block's declaration, which identifies its module. */
  readonly declarationStacks = new Map<object, string>();

  readonly ram = <S extends Shape>(shape: S): State<S> => this.registerBlock(createBlock(shape));

  readonly pool = <S extends Shape>(length: number, shape: S): Pool<State<S>> =>
    this.registerBlock(createPool(length, shape));

  readonly listFields = (): Field[] => this.blocks.flat();

  private registerBlock<Block extends object>(block: Block): Block {
    this.blocks.push(getFields(block) ?? []);
    this.declarationStacks.set(block, new Error().stack ?? "");
    return block;
  }
}

/** The registry of the modules that Node itself imports, such as a game under test. */
export const nativeRegistry = new StateRegistry();

/** Declares a block of variables. Each starts at 0, or at the end of its range that is nearest to 0. */
export const ram: StateRegistry["ram"] = nativeRegistry.ram;

/** Declares `length` records of one shape. In the cartridge each field is an array, and an element is its index. */
export const pool: StateRegistry["pool"] = nativeRegistry.pool;

/** Returns every field that the program has declared so far. */
export const listFields: StateRegistry["listFields"] = nativeRegistry.listFields;
