/** The exports of the `"toady2600"` package. */
export * from "./adventure/features/public.ts";
export * from "./lang/public.ts";
export { riot, tia } from "./vcs/registers.ts";
