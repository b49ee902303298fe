/** Assembly symbols for functions, state and tables. */
import { OPCODES } from "../../m6502/opcodes.ts";

const VALID_SYMBOL_PATTERN = /^[A-Za-z_]\w*$/;
const RESERVED_SYMBOL_PATTERN = /^([axy]$|toady_)/i;

export class SymbolTable {
  private readonly usedNames: Set<string>;

  constructor(reserved: Iterable<string>) {
    this.usedNames = new Set(reserved);
  }

  /** Reserves `name`. Returns false if it is invalid or already in use. */
  reserveName(name: string): boolean {
    if (!VALID_SYMBOL_PATTERN.test(name) || RESERVED_SYMBOL_PATTERN.test(name) || this.usedNames.has(name))
      return false;
    this.usedNames.add(name);
    return true;
  }

  createUniqueName(hint: string): string {
    const asciiName = hint.normalize("NFD").replace(/\W/g, "").slice(0, 48) || "anonymous";
    // Upper-case names are reserved for hardware registers.
    const casedName = /[a-z]/.test(asciiName) ? asciiName : asciiName.toLowerCase();
    const baseName =
      /^(\d|toady(_|$))/i.test(casedName) || RESERVED_SYMBOL_PATTERN.test(casedName) ? `_${casedName}` : casedName;
    for (let suffix = Object.hasOwn(OPCODES, baseName.toLowerCase()) ? 2 : 1; ; suffix++) {
      const name = suffix === 1 ? baseName : `${baseName}_${suffix}`;
      if (this.reserveName(name)) return name;
    }
  }
}
