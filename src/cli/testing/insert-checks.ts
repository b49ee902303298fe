/** Adds the cartridge's run-time checks that JavaScript lacks to the text of a module. Line numbers are preserved. */
import type * as t from "@babel/types";
import MagicString from "magic-string";
import type { FaultSite } from "../../compiler/fault-sites.ts";
import { parseModule } from "../../compiler/load/parse.ts";
import { listChildNodes } from "../../compiler/load/scopes.ts";

/** What the changed modules import as `CHECKS_NAME`. `site` is an index into the fault sites. */
export interface Checks {
  /** Called before the top-level code of `file`, and after that of its imports. */
  enterModule(file: string): void;
  /** Returns an object that forwards to `container`, and checks each index. */
  guardIndexes(container: unknown, site: number): unknown;
  checkDivisor(divisor: unknown, site: number): unknown;
  /** Returns `result`, the value of the assignment after which the local holds `value`. */
  checkLocal(result: unknown, value: number, site: number): unknown;
}

export const CHECKS_NAME = "__toadyChecks";

const containsLine = ({ loc }: t.Node, line: number): boolean =>
  !!loc && loc.start.line <= line && line <= loc.end.line;

function getAssignedName(node: t.Node): string | undefined {
  const target = node.type === "AssignmentExpression" ? node.left : node.type === "UpdateExpression" && node.argument;
  return target && target.type === "Identifier" ? target.name : undefined;
}

export function insertChecks(file: string, text: string, sites: readonly FaultSite[]): string {
  const code = new MagicString(text);
  const visitNode = (node: t.Node, outerFunction: t.Node | undefined): void => {
    const wrapNode = (
      { start, end }: t.Node,
      check: keyof Checks,
      isSite: (site: FaultSite) => boolean,
      extraArgument = "",
    ): void => {
      const index = sites.findIndex((site) => site.source.file === file && isSite(site));
      if (index >= 0)
        code.appendRight(start ?? 0, `${CHECKS_NAME}.${check}((`).prependLeft(end ?? 0, `),${extraArgument}${index})`);
    };
    const { line, column } = node.loc?.start ?? { line: 0, column: 0 };
    const name = getAssignedName(node);
    if (name && outerFunction) {
      const isOverflow = ({ kind, claim, source }: FaultSite): boolean =>
        kind === "overflow" && claim.startsWith(`${name} `) && containsLine(outerFunction, source.line);
      wrapNode(node, "checkLocal", isOverflow, `${name},`);
    }
    const isMember = node.type === "MemberExpression" || (node.type === "OptionalMemberExpression" && node.optional);
    if (isMember && node.computed) {
      const isIndex = ({ kind, source }: FaultSite): boolean =>
        kind === "index" && source.line === line && source.column === column + 1;
      wrapNode(node.object, "guardIndexes", isIndex);
    }
    if ((node.type === "BinaryExpression" || node.type === "AssignmentExpression") && /^[/%]=?$/.test(node.operator))
      wrapNode(
        node.right,
        "checkDivisor",
        ({ kind, source }) => kind === "division" && containsLine(node, source.line),
      );
    for (const child of listChildNodes(node)) visitNode(child, "params" in node ? node : outerFunction);
  };
  visitNode(parseModule(file, text), undefined);
  const body = code.toString().replace(/^#!.*/, "");
  return `${CHECKS_NAME}.enterModule(${JSON.stringify(file)});${body}\nimport { ${CHECKS_NAME} } from "toady2600";`;
}
