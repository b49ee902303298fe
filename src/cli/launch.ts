#!/usr/bin/env node
/** The executable. Node's compile cache covers only the modules that load after it is enabled. */
import { enableCompileCache } from "node:module";

enableCompileCache();
await import("./main.ts");
