/** The display's interface for game logic. The assembly is in target.ts, and the reference renderer in render.ts. */

export * from "../../vcs/ports.ts";
export * from "./actors.ts";
export * from "./display.ts";
export * from "./font.ts";
export * from "./frame.ts";
export * from "./geometry.ts";
export * from "./graphics.ts";
