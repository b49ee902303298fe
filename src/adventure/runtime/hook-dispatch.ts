/**
 * Combines the handlers of several features into one function. The handlers are build-time constants, so the result
 * compiles to direct calls, and to nothing if there are none.
 */
import type { FeatureBehaviour } from "../schema/feature.ts";
import type { Hooks } from "../schema/hooks.ts";

/** A hook has at most two arguments. */
type Handler = (first?: unknown, second?: unknown) => unknown;

interface HookKind {
  readonly defaultHandler: Handler;
  readonly combineHandlers: (handler: Handler, nextHandler: Handler) => Handler;
}

export function ignoreEvent(): void {}
export const returnFalse = (): boolean => false;

const DISJUNCTION: HookKind = {
  defaultHandler: returnFalse,
  combineHandlers: (handler, nextHandler) => (first, second) => handler(first, second) || nextHandler(first, second),
};

/** Keyed by the first word of a hook's name. */
const HOOK_KINDS: Readonly<Record<string, HookKind>> = {
  on: {
    defaultHandler: ignoreEvent,
    combineHandlers: (handler, nextHandler) =>
      function dispatchEvent(first, second): void {
        handler(first, second);
        nextHandler(first, second);
      },
  },
  intercept: DISJUNCTION,
  is: DISJUNCTION,
  filter: {
    defaultHandler: (value) => value,
    combineHandlers: (handler, nextHandler) => (value, second) => nextHandler(handler(value, second), second),
  },
};

/** Returns the function that calls the handlers of `features` for the hook `name`. */
export function createHookDispatcher<Name extends keyof Hooks>(
  features: readonly FeatureBehaviour[],
  name: Name,
): Hooks[Name] {
  const { defaultHandler, combineHandlers } = HOOK_KINDS[name.replace(/[A-Z].*/, "")];
  const handlers = features.flatMap(({ hooks }) => (hooks?.[name] as Handler | undefined) ?? []);
  return (handlers.length > 0 ? handlers.reduce(combineHandlers) : defaultHandler) as Hooks[Name];
}

/** Returns a function that calls `handlers[kind]`, or `defaultHandler` if that is undefined. */
export const createTypeDispatcher = <Result>(
  handlers: readonly (((first: number, second: number) => Result) | undefined)[],
  defaultHandler: () => Result,
): ((kind: number, first?: number, second?: number) => Result) =>
  handlers.reduceRight<(kind: number, first?: number, second?: number) => Result>(
    (dispatchOtherKinds, handler, handlerKind) =>
      handler
        ? function dispatchOnKind(kind, first = 0, second = 0): Result {
            return kind === handlerKind ? handler(first, second) : dispatchOtherKinds(kind, first, second);
          }
        : dispatchOtherKinds,
    defaultHandler,
  );

/** Returns a function that runs `steps` in order, as straight-line code. */
export function composeSteps(steps: readonly (() => void)[]): () => void {
  if (steps.length <= 1) return steps[0] ?? ignoreEvent;
  const [runFirstHalf, runSecondHalf] = [steps.slice(0, steps.length >> 1), steps.slice(steps.length >> 1)].map(
    composeSteps,
  );
  return function runSteps(): void {
    runFirstHalf();
    runSecondHalf();
  };
}
