/** The differences between the assemblers that `compile` writes for. */
import { formatDasmSource, formatStatement } from "../../m6502/print.ts";
import type { Statement } from "../../m6502/statement.ts";
import type { SymbolTable } from "../../m6502/symbols.ts";

export type SyntaxName = "dasm" | "ca65";

/** A range of RAM that the host assigns by defining `hostSymbol`. Files that are included later continue after it. */
export interface RamArea {
  readonly hostSymbol: string;
  /** The symbol for this file's first address. */
  readonly symbol: string;
  readonly byteCount: number;
  /** An expression that is true if the variables fit, given one for their end address. */
  readonly formatFitTest: (end: string) => string;
  readonly description: string;
}

export interface Syntax {
  /** `symbols` determines which operands are in zero page. */
  formatStatements(statements: readonly Statement[], symbols: SymbolTable): string;
  formatAllocation(area: RamArea): string;
  formatFaultHandler(label: string): string;
  readonly faultDescription: string;
}

export const HOST_FAULT = "TOADY_FAULT";

const formatOverflowMessage = ({ byteCount, description, hostSymbol }: RamArea): string =>
  `"toady2600: the variables need ${byteCount} bytes of ${description}, and ${hostSymbol} is too high for that"`;

const DASM: Syntax = {
  formatStatements: formatDasmSource,
  // A `set` symbol keeps its value from dasm's previous pass, so the address is chosen only while it is undefined.
  formatAllocation: (area) => `        ifnconst ${area.symbol}
        ifnconst ${area.hostSymbol}_END
${area.hostSymbol}_END set ${area.hostSymbol}
${area.hostSymbol}_START set ${area.hostSymbol}
        endif
        if ${area.hostSymbol}_START != ${area.hostSymbol}
${area.hostSymbol}_END set ${area.hostSymbol}
        endif
${area.symbol} = ${area.hostSymbol}_END
        endif
${area.hostSymbol}_START set ${area.hostSymbol}
${area.hostSymbol}_END set ${area.symbol}+${area.byteCount}
        if ![${area.formatFitTest(`${area.hostSymbol}_END`)}]
        echo ${formatOverflowMessage(area)}
        err
        endif
`,
  // Both branches have the same size, so the host may define its handler after the include.
  formatFaultHandler: (label) => `${label}
        ifconst ${HOST_FAULT}
        jmp ${HOST_FAULT}
        else
        jmp ${label}
        endif
`,
  faultDescription: "or spins if that is not defined",
};

function formatCa65Statement(statement: Statement, symbols: SymbolTable): string[] {
  if (statement.kind === "label") return [`${statement.name}:`];
  return formatStatement(statement, symbols).map((line) =>
    line.replace(/^[^;]*/, (code) =>
      code
        .replaceAll("[", "(")
        .replaceAll("]", ")")
        .replace(/\.w[xy]? /, " a:"),
    ),
  );
}

const CA65: Syntax = {
  formatStatements: (statements, symbols) =>
    `${statements.flatMap((statement) => formatCa65Statement(statement, symbols)).join("\n")}\n`,
  // The host's symbol may be a label in a segment, whose address only the linker knows.
  formatAllocation: (area) => `        .ifndef ${area.hostSymbol}_SIZE
${area.hostSymbol}_SIZE .set 0
        .endif
${area.symbol} = ${area.hostSymbol}+${area.hostSymbol}_SIZE
${area.hostSymbol}_SIZE .set ${area.hostSymbol}_SIZE+${area.byteCount}
        .assert ${area.formatFitTest(`${area.symbol}+${area.byteCount}`).replaceAll("[", "(").replaceAll("]", ")")}, error, ${formatOverflowMessage(area)}
`,
  formatFaultHandler: (label) => `${label}:\n        jmp ${HOST_FAULT}\n`,
  faultDescription: "which the host must define",
};

export const SYNTAXES: Readonly<Record<SyntaxName, Syntax>> = { dasm: DASM, ca65: CA65 };
