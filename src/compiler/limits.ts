/** Limits of the front end. Each is inclusive: the value itself is accepted, and one more is rejected. */

/** Characters in one source file. */
export const MAX_FILE_LENGTH = 1_000_000;
/** Depth of the syntax tree. */
export const MAX_NESTING = 256;
/** Loop iterations and calls in the top-level code of a program, or in one call of a `buildTime` function. */
export const MAX_BUILD_TIME_STEPS = 100_000_000;
/** The running time of the same code. */
export const MAX_BUILD_TIME_SECONDS = 10;
/** Depth of the call chain, including inlined calls. */
export const MAX_CALL_DEPTH = 48;
/** Entries in one ROM table, after nested arrays are flattened. */
export const MAX_TABLE_LENGTH = 3584;
/** Distinct build-time values that one variable can hold. */
export const MAX_OPTIONS = 256;
/** IR operations and blocks in one function or script, before optimisation. A bank holds about 2,000 instructions. */
export const MAX_FUNCTION_OPERATIONS = 10_000;
/** Inlined calls in one function or script. */
export const MAX_EXPANSIONS = 2000;
/**
 * Resume points in one script, and scripts in one field. The resume index is one byte, in which 0 means that the script
 * has ended. A field with more resume points in all has a second byte, which selects a group of scripts.
 */
export const MAX_RESUME_POINTS = 255;
/** Binary digits after the point in a fraction that is held in a variable. */
export const MAX_FRACTION_BITS = 16;
/** Input combinations of a floating-point expression, each of which is evaluated at build time. */
export const MAX_FORMULA_EVALUATIONS = 0x20000;
/** The largest capacity that is inferred for a plain array whose length changes. */
export const MAX_LIST_CAPACITY = 128;
/** The capacity of such an array if the compiler finds no bound. */
export const DEFAULT_LIST_CAPACITY = 16;
