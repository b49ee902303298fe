const buildTimeFunctions = new WeakSet<object>();

/**
 * Marks `body` as a function that the compiler calls instead of compiling, so that it may be any TypeScript. Its
 * arguments must be build-time constants, and its result must not depend on run-time state. An exception fails the
 * build at the line of the call.
 */
export function buildTime<F extends (...args: never[]) => unknown>(body: F): F {
  buildTimeFunctions.add(body);
  return body;
}

export const isBuildTime = (value: object): boolean => buildTimeFunctions.has(value);

/** Set while the compiler runs a `buildTime` function. `error` records its first access to state. */
let activeCall: { error?: Error } | undefined;

/** Runs `action`, and throws if it accesses declared state, even if it catches that exception. */
export function runWithoutState<T>(action: () => T): T {
  const call: typeof activeCall = {};
  activeCall = call;
  try {
    const result = action();
    if (call.error) throw call.error;
    return result;
  } finally {
    activeCall = undefined;
  }
}

export function assertStateIsAccessible(fieldName: string): void {
  if (!activeCall) return;
  activeCall.error ??= Object.assign(
    new Error(`a \`buildTime\` function accesses the state field \`${fieldName}\`, which has a value only during play`),
    { code: "build-time-state", fix: "Remove `buildTime` from the function, or move this access to its caller." },
  );
  throw activeCall.error;
}
