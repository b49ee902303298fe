/**
 * The diagnostics of loading and lowering. Each factory returns the cause and the fix; its caller adds the source
 * location.
 */

import type { DiagnosticMessage } from "../diagnostics/diagnostic.ts";
import { suggestName } from "../diagnostics/suggest.ts";
import * as limits from "./limits.ts";

const createMessage = (code: string, cause: string, fix: string): DiagnosticMessage => ({ code, cause, fix });

function formatSuggestion(name: string, candidates: readonly string[], fallback: string): string {
  const suggestion = suggestName(name, candidates);
  return suggestion === undefined ? fallback : `Did you mean \`${suggestion}\`?`;
}

const formatNameList = (names: readonly string[]): string =>
  names.slice(0, 12).join(", ") + (names.length > 12 ? ", …" : "");

// Files and modules

export const createSyntaxErrorDiagnostic = (message: string): DiagnosticMessage =>
  createMessage(
    "syntax-error",
    `syntax error: ${message}`,
    message.includes("'yield'")
      ? "`yield` is valid only in a generator: declare it as `function* name()` or `*name()`."
      : "Correct the syntax at this location, or close an unterminated bracket or string before it.",
  );

export const createFileLengthDiagnostic = (length: number): DiagnosticMessage =>
  createMessage(
    "file-too-long",
    `file length is ${length} characters; the limit is ${limits.MAX_FILE_LENGTH}`,
    "Split it into several files.",
  );

export const createNestingDepthDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "nested-too-deep",
    `syntax nesting depth exceeds the limit of ${limits.MAX_NESTING} levels`,
    "Extract the nested code into a separate function or `const`.",
  );

export const createUnsupportedModuleSyntaxDiagnostic = (construct: string): DiagnosticMessage =>
  createMessage(
    "not-loadable",
    `${construct} is not supported`,
    "Use plain declarations, with `import` and `export` between .ts files.",
  );

export const createMissingFileDiagnostic = (path: string): DiagnosticMessage =>
  createMessage(
    "missing-file",
    `file ${path} does not exist`,
    "Check the file name and the directory, or create the file.",
  );

export const createUnknownPackageDiagnostic = (name: string): DiagnosticMessage =>
  createMessage(
    "unknown-package",
    `cannot import package "${name}"; expected "toady2600", an installed npm package or a relative path`,
    suggestName(name, ["toady2600"])
      ? 'Did you mean "toady2600"?'
      : "Install it with npm, or start the path of a project file with ./ or ../",
  );

function formatExportFix(specifier: string, exports: readonly string[]): string {
  if (!specifier.startsWith(".")) return `Use one of: ${formatNameList(exports)}.`;
  return `Add \`export\` to its declaration${exports.length > 0 ? `, or use one of: ${formatNameList(exports)}` : ""}.`;
}

export const createMissingExportDiagnostic = (
  name: string,
  specifier: string,
  exports: readonly string[],
): DiagnosticMessage =>
  name === "default"
    ? createMessage(
        "missing-export",
        `"${specifier}" has no default export`,
        "Import by name, in braces: `import { name }`.",
      )
    : createMessage(
        "missing-export",
        `"${specifier}" does not export \`${name}\``,
        formatSuggestion(name, exports, formatExportFix(specifier, exports)),
      );

export const createTypeAsValueDiagnostic = (name: string): DiagnosticMessage =>
  createMessage("type-as-value", `\`${name}\` is a type, but is used as a value`, "Use it only in type annotations.");

/** If `error` has a string property `fix`, that replaces the default fix, and its `code` replaces "threw". */
export function createExceptionDiagnostic(error: unknown): DiagnosticMessage {
  const { message = error, code, fix } = Object(error) as { message?: unknown; code?: unknown; fix?: unknown };
  const fixText = typeof fix === "string" ? fix : "This code threw at build time: correct the code or its input.";
  // Instrumented code reads imports through `__toady.imports`, which does not appear in the user's source.
  const diagnosticCode = typeof fix === "string" && typeof code === "string" ? code : "threw";
  return createMessage(diagnosticCode, String(message).replaceAll("__toady.imports.", ""), fixText);
}

// Names

export const createUnknownNameDiagnostic = (name: string, knownNames: readonly string[]): DiagnosticMessage =>
  createMessage(
    "unknown-name",
    `\`${name}\` is not defined`,
    formatSuggestion(name, knownNames, "Declare it, or import it."),
  );

export const createUnknownPropertyDiagnostic = (
  owner: string,
  name: string,
  knownNames: readonly string[],
): DiagnosticMessage =>
  createMessage(
    "unknown-property",
    `\`${owner}\` has no \`${name}\``,
    formatSuggestion(
      name,
      knownNames,
      knownNames.length > 0 ? `Add it, or use one of: ${formatNameList(knownNames)}.` : "Add it where it is declared.",
    ),
  );

export const createUseBeforeDeclarationDiagnostic = (name: string): DiagnosticMessage =>
  createMessage(
    "used-before-declaration",
    `\`${name}\` is used before its declaration has run`,
    "Move the declaration before this use.",
  );

export const createVarDeclarationDiagnostic = (): DiagnosticMessage =>
  createMessage("var-declaration", "`var` cannot be compiled", "Use `let` or `const`.");

export const createConstantAssignmentDiagnostic = (name: string): DiagnosticMessage =>
  createMessage("assigns-constant", `cannot assign to the constant \`${name}\``, "Declare it with `let`.");

export const createReadOnlyAssignmentDiagnostic = (target: string): DiagnosticMessage =>
  createMessage(
    "assigns-read-only",
    `\`${target}\` assigns a member that is read-only or outside its array`,
    "Assign one field or element of a `ram` array at a time. Do not freeze an object that changes, and write `new Array(n).fill(0)`.",
  );

export const createSharedObjectDiagnostic = (sourceText: string): DiagnosticMessage =>
  createMessage(
    "shared-object",
    `\`${sourceText}\` involves an object that is both assigned and copied to a variable or an array; the copies would differ`,
    "Replace the whole object instead of assigning its member, as in `p = { ...p, x }`. Keep changing objects in a `pool`, and empty an array with `length = 0`.",
  );

export const createInvalidSymbolDiagnostic = (name: string): DiagnosticMessage =>
  createMessage(
    "bad-symbol",
    `\`${name}\` cannot be an assembly symbol: it is reserved or already defined, or contains characters that dasm rejects`,
    "Export it under another name that consists of ASCII letters, digits and `_`.",
  );

export const createInvalidEntryDiagnostic = (name: string): DiagnosticMessage =>
  createMessage(
    "bad-entry",
    `\`${name}\` is called from assembly, so it must be a plain function with only named number and boolean parameters`,
    "Pass values through an exported `ram` block, or do not export it.",
  );

// Values

export const createNonIntegerDiagnostic = (value: number): DiagnosticMessage =>
  createMessage(
    "not-whole",
    `${value} is not an integer or a binary fraction that can be stored here`,
    Number.isFinite(value)
      ? "Round the result with `Math.floor`, or use a multiple of 1/256 and store it in a `fixed` field or a variable."
      : "Store it in a variable, or use an integer sentinel such as 255.",
  );

export const createUnroundedFractionDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "not-whole",
    "this value can be a fraction; expected an integer",
    "Round it with `Math.floor`, or declare the field as `fixed(lo, hi, fractionBits)`.",
  );

export const createUnroundedFormulaDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "not-whole",
    "this floating-point result is not a short binary fraction, so it cannot be stored exactly",
    "Round it with `Math.floor` or `Math.round`, or store it in a `fixed` field.",
  );

export const createFractionPrecisionDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "fraction-too-precise",
    `this variable needs more than ${limits.MAX_FRACTION_BITS} fraction bits; repeated multiplication or division adds bits without limit`,
    "Round it to a fixed precision, as in `Math.floor(x * 0.75 * 16) / 16`, or store it in a `fixed` field.",
  );

export const createInexactFormulaDiagnostic = (sourceText: string): DiagnosticMessage =>
  createMessage(
    "inexact-formula",
    `\`${sourceText}\` is a floating-point expression whose run-time operands have too many values to be tabulated`,
    "Narrow the operands with a mask or `Math.min`, round each term separately, or use multiples of 1/256 as constants.",
  );

export const createIntegerRangeDiagnostic = (value: number): DiagnosticMessage =>
  createMessage("too-large", `${value} does not fit in 32 bits`, "Use an integer from -2147483648 to 4294967295.");

export const createUnroundedDivisionDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "bare-division",
    "the result of `/` can be a fraction that cannot be stored here",
    "Write `Math.floor(a / b)`, or `a >> 1` to halve.",
  );

export const createDivisionByZeroDiagnostic = (): DiagnosticMessage =>
  createMessage("division-by-zero", "division by zero: the divisor is the constant 0", "Use a non-zero divisor.");

export const createRunTimeStringDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "run-time-string",
    "a string cannot be computed at run time, or used as a number",
    'Select among constant strings, and store them in a field of type `oneOf("a", "b")`.',
  );

export const createExpectedNumberDiagnostic = (actualType: string): DiagnosticMessage =>
  createMessage(
    "not-a-number",
    `expected a number, but the operand is ${actualType}`,
    actualType === "a function" ? "Call it: add `()`." : "Check for a missing argument, property or `return`.",
  );

export const createMixedTypesDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "mixed-types",
    "this value has different types on different control-flow paths; only `undefined`, `null` and strings can be mixed with another type",
    "Use one type on every path: for example, write `c ? n : undefined` instead of `c && n`.",
  );

export const createExpectedObjectDiagnostic = (sourceText: string, actualType: string): DiagnosticMessage =>
  createMessage(
    "not-an-object",
    `\`${sourceText}\` is ${actualType}; expected an object or array that has this member`,
    "Check the name and the type of its value.",
  );

export const createExpectedIterableDiagnostic = (actualType: string): DiagnosticMessage =>
  createMessage(
    "not-iterable",
    `expected an array, a pool or a generator call, but the operand is ${actualType}`,
    "Iterate over `Object.values` of an object, or use a counted loop: `for (let i = 0; …)`.",
  );

export const createAllocationDiagnostic = (className: string): DiagnosticMessage =>
  createMessage(
    "allocation",
    `\`new ${className}\` would need heap allocation, which is not supported`,
    "Use an array, an object literal or a top-level class.",
  );

export const createMovedElementDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "moved-element",
    "an object in an array is used after the array's elements may have moved, by `splice`, `pop`, `sort` or during a `yield`",
    "Read its members before the array changes, or read the element from the array again.",
  );

export const createEscapeDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "escapes",
    "a function, array or object that is created at run time is kept where it would need heap allocation",
    "Keep it in a `const`, or create it at the top level. Change an array in place, with `push`, `splice` or `length = 0`.",
  );

export const createMixedObjectsDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "mixed-objects",
    "this value is one of several objects that cannot share variables: their classes or lengths differ, or only some are state",
    "Use objects of one class or tuples of one length, or create all of them at the top level.",
  );

export const createIdentityDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "object-identity",
    "this compares the identity of an object that is created at run time and copied, which would need heap allocation",
    "Compare its members, or create it at the top level.",
  );

export const createRunTimeKeyDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "run-time-key",
    "the property names of this object or access are not known at build time",
    "Use constant names and objects that all have the same properties, or use an array.",
  );

export const createVariableLengthDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "variable-length",
    "the length of this array is a run-time value; expected a constant",
    "Pass the array itself instead of spreading it, or start with `[]` and use `push`.",
  );

export const createStorageLengthDiagnostic = (sourceText: string, length: number): DiagnosticMessage =>
  createMessage(
    "array-too-long",
    `\`${sourceText}\` needs ${length} cells of RAM; the limit is 256`,
    "Use a shorter array, or do not assign its elements, so that it stays in ROM.",
  );

export const createConstantCollectionDiagnostic = (sourceText: string): DiagnosticMessage =>
  createMessage(
    "constant-collection",
    `\`${sourceText}\` is not available in compiled code, where a \`Map\` or \`Set\` is a constant`,
    "Fill it at the top level. For contents that change during play, use an array or an object with fixed keys.",
  );

export const createIteratorUseDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "iterator-use",
    "an iterator supports either one loop or, if it is a generator, calls of `next` and `return`",
    "Create a new iterator for each loop, or copy its elements to an array with `[...iterator]`.",
  );

export const createStoreOptionDiagnostic = (target: string, options: readonly unknown[]): DiagnosticMessage =>
  createMessage(
    "store-not-an-option",
    `this value is not one of the options of \`${target}\``,
    `Store one of: ${formatNameList([...options].map(String))}.`,
  );

export const createStoreRangeDiagnostic = (target: string, value: number, lo: number, hi: number): DiagnosticMessage =>
  createMessage(
    "store-out-of-range",
    `cannot store ${value} in \`${target}\`; expected a value in the range ${lo}..${hi}`,
    "Store a value in that range, or widen its `int(lo, hi)`.",
  );

export const createIndexRangeDiagnostic = (owner: string, index: string, length: number): DiagnosticMessage =>
  createMessage(
    "index-out-of-range",
    `index ${index} is out of range for \`${owner}\`, whose length is ${length}`,
    length > 0 ? `Use an index from 0 to ${length - 1}.` : "Add at least one element to the array.",
  );

export const createTableLengthDiagnostic = (length: number): DiagnosticMessage =>
  createMessage(
    "table-too-long",
    `the lookup table has ${length} entries; the limit is ${limits.MAX_TABLE_LENGTH}`,
    "Split the data between several arrays, each read by its own function.",
  );

export const createOptionCountDiagnostic = (name: string): DiagnosticMessage =>
  createMessage(
    "too-many-options",
    `\`${name}\` exceeds the limit of ${limits.MAX_OPTIONS} distinct build-time values for one variable`,
    "Store an index into an array instead.",
  );

// Calls

export const createExpectedFunctionDiagnostic = (sourceText: string, actualType: string): DiagnosticMessage =>
  createMessage(
    "not-a-function",
    `\`${sourceText}\` is ${actualType}, not a function`,
    "Remove the call parentheses, or check the name.",
  );

export const createRecursionDiagnostic = (name: string): DiagnosticMessage =>
  createMessage(
    "recursion",
    `\`${name}\` is directly or indirectly recursive; recursion is not supported, because locals are allocated statically`,
    "Rewrite it as a loop. A script repeats with `while (true)`.",
  );

export const createCallDepthDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "calls-too-deep",
    `call depth exceeds the limit of ${limits.MAX_CALL_DEPTH}`,
    "Merge some of the functions, or write a loop.",
  );

export const createInlineLimitDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "expands-too-far",
    `one function exceeds the limit of ${limits.MAX_EXPANSIONS} inlined generator and callback calls`,
    "Move the repeated code into plain functions with numeric parameters.",
  );

export const createRunTimeArgumentDiagnostic = (name: string): DiagnosticMessage =>
  createMessage(
    "needs-build-time-arguments",
    `\`${name}\` is evaluated at build time, but an argument is a run-time value`,
    "Precompute its results in a top-level array, and index that array.",
  );

export const createBuildTimeVariableDiagnostic = (name: string): DiagnosticMessage =>
  createMessage(
    "build-time-variable",
    `a \`buildTime\` function uses ${name}, which compiled code assigns, and which therefore has a value only during play`,
    "Remove `buildTime` from the function, or move this use to its caller.",
  );

export const createImpureBuildTimeDiagnostic = (name: string): DiagnosticMessage =>
  createMessage(
    "build-time-variable",
    `a \`buildTime\` function that uses the variable ${name} returns another result when it is called again, so Node and the cartridge would differ`,
    "Call it once at the top level, and keep the result in a `const`.",
  );

export const createMathRandomDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "math-random",
    "`Math.random()` is not available in compiled code",
    'In a game, import `random` from "toady2600". Elsewhere, implement a generator whose seed is stored in `ram`.',
  );

export const createArrayResizeDiagnostic = (sourceText: string): DiagnosticMessage =>
  createMessage(
    "resizes-array",
    `\`${sourceText}\` changes the length of an \`array\`, a pool or a frozen array, which is fixed`,
    "Declare the field as `list(capacity, type)`, or use a plain array.",
  );

export const createArrayMethodDiagnostic = (method: string): DiagnosticMessage =>
  createMessage(
    "array-method",
    `\`${method}\` is not available on arrays at run time`,
    "Write a `for` or `for…of` loop.",
  );

export const createUnavailableGlobalDiagnostic = (name: string): DiagnosticMessage =>
  createMessage(
    "not-on-console",
    `\`${name}\` is not available in compiled code`,
    /^(set(Timeout|Interval)|requestAnimationFrame|Date|performance|Promise)/.test(name)
      ? "Count frames instead: in a generator, each `yield` suspends for one frame."
      : "Remove it. If it needs no run-time value, compute its result at the top level, which runs at build time.",
  );

export const createUnsupportedSyntaxDiagnostic = (construct: string, fix: string): DiagnosticMessage =>
  createMessage("unsupported", `${construct} cannot be compiled`, fix);

// Scripts

export const createMissingYieldStarDiagnostic = (sourceText: string): DiagnosticMessage =>
  createMessage(
    "missing-yield-star",
    `\`${sourceText}\` is a generator, so a plain call does not run its body`,
    `Write \`yield* ${sourceText}(…)\`, inside a generator (\`function*\` or \`*name()\`).`,
  );

export const createExpectedGeneratorDiagnostic = (sourceText: string): DiagnosticMessage =>
  createMessage(
    "not-a-generator",
    `\`${sourceText}\` is not a call to a generator function`,
    "Call a plain function without `yield*`, or declare it with `function*` and call it here.",
  );

export const createYieldOperandDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "yields-value",
    "`yield` has an operand that no `next().value` reads; a script always suspends for one frame",
    "Remove the operand. To suspend for several frames, use `yield` in a loop.",
  );

export const createScriptAsValueDiagnostic = (): DiagnosticMessage =>
  createMessage(
    "script-as-value",
    "a running script cannot be copied, passed or inspected",
    "Use the field directly: `x.brain = generator()`, `x.brain.next().done` or `x.brain.return()`.",
  );

export const createScriptReentryDiagnostic = (fieldName: string): DiagnosticMessage =>
  createMessage(
    "script-touches-itself",
    `a script in \`${fieldName}\` starts, resumes or stops a script of that same field`,
    "Use `yield*` or `return`, or set a flag for the code that resumes the scripts to test.",
  );

export const createBuildTimeScriptDiagnostic = (fieldName: string): DiagnosticMessage =>
  createMessage(
    "script-started-early",
    `the script \`${fieldName}\` is started by top-level code, which runs only at build time`,
    "Start it from a compiled function.",
  );

export const createResumePointCountDiagnostic = (fieldName: string, resumePointCount: number): DiagnosticMessage =>
  createMessage(
    "too-many-yields",
    `\`${fieldName}\` has ${resumePointCount} scripts, or a script with that many resume points; the limit is ${limits.MAX_RESUME_POINTS}`,
    "Each `yield*` inlines the resume points of its generator: loop over a table instead of repeating calls.",
  );
