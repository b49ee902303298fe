import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { getFileStart } from "../diagnostics/source-location.ts";
import { GAME_FILE } from "../toolchain/project.ts";

export const createBuildTimeoutDiagnostic = (timeoutSeconds: number): Diagnostic => ({
  code: "build-never-ended",
  cause: `the build was terminated after its timeout of ${timeoutSeconds} seconds`,
  fix: "Run `toady2600 build`. It allows a large game more time, and reports the line of an infinite loop.",
  source: getFileStart(GAME_FILE),
});
