/** Creates the log of diagnostic factory calls, which all workers append to. */
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export default function createDiagnosticLog(): () => void {
  const directory = mkdtempDisposableSync(join(tmpdir(), "toady2600-"));
  process.env.DIAGNOSTIC_LOG = join(directory.path, "diagnostics.jsonl");
  // Keeps the servers' signing key out of the home directory.
  process.env.XDG_DATA_HOME = directory.path;
  writeFileSync(process.env.DIAGNOSTIC_LOG, "");
  return directory.remove;
}
