/** Undeclared state is the top-level variables and the properties of plain objects that compiled code assigns. */

let restoreInitialValues: (() => void) | undefined;

/** Node cannot reach another module's variables, so the code that loaded the program supplies `restore`. */
export function setUndeclaredStateReset(restore: (() => void) | undefined): void {
  restoreInitialValues = restore;
}

/** Gives all undeclared state its initial values. In a cartridge without such state it costs nothing. */
export function resetUndeclaredState(): void {
  restoreInitialValues?.();
}
