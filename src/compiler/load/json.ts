/** JSON modules. */
import { CompileError } from "../../diagnostics/diagnostic.ts";
import { createSyntaxErrorDiagnostic } from "../diagnostics.ts";
import { parseModule } from "./parse.ts";

/** Returns a module whose default export is the value of `text`, with the same line numbers. Throws a `CompileError`. */
export function convertJsonToModule(file: string, text: string): string {
  try {
    JSON.parse(text);
  } catch (error) {
    const { message } = error as SyntaxError;
    const [, line = 1, column = 1] = /\(line (\d+) column (\d+)\)/.exec(message) ?? [];
    // Some messages of `JSON.parse` have no position, which the JavaScript parser usually finds.
    if (line === 1) parseModule(file, `(${text}\n)`);
    const cause = message.replace(/ (in JSON )?at position .*|, (\.\.\.)?".*/s, "");
    const source = { file, line: Number(line), column: Number(column) };
    throw new CompileError([{ ...createSyntaxErrorDiagnostic(`invalid JSON: ${cause}`), source }]);
  }
  return `export default ${text}`;
}
