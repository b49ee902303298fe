/** Declared state and its semantics in Node. */
export * from "./build-time.ts";
export * from "./decimal.ts";
export * from "./external.ts";
export * from "./list.ts";
export * from "./range-fault.ts";
export * from "./registry.ts";
export * from "./state.ts";
export * from "./types.ts";
export * from "./undeclared-state.ts";
