/** Formats IR as text, for debugging and tests. */
import type { Block, Func, Program, Value, Variable } from "./types.ts";

/** Returns every function reachable from `entries`, including script bodies. */
export function listReachableFuncs({ entries, scripts }: Program): Func[] {
  const funcs = new Set([...entries, ...scripts.flatMap(({ bodies }) => bodies.map(({ func }) => func))]);
  for (const func of funcs) {
    for (const value of func.blocks.flatMap(({ code }) => code)) if (value.op === "call") funcs.add(value.callee);
  }
  return [...funcs];
}

export const formatProgram = (program: Program): string => listReachableFuncs(program).map(formatFunc).join("\n");

export function formatFunc(func: Func): string {
  const valueIds = new Map<Value, number>();
  const variables: Variable[] = [];
  const getValueName = (value: Value): string => {
    if (value.op === "const") return `${value.value}`;
    if (!valueIds.has(value)) valueIds.set(value, valueIds.size);
    return `v${valueIds.get(value)}`;
  };
  const getBlockLabel = (block: Block): string => `b${func.blocks.indexOf(block)}`;
  const formatAttributes = (value: Value): string[] => {
    if (value.op === "load" || value.op === "store") return [value.region.name];
    if (value.op === "call") return [value.callee.name];
    if (value.op === "wrap" || value.op === "check") return [`${value.bounds.lo}..${value.bounds.hi}`];
    if (value.op !== "get" && value.op !== "set") return [];
    if (!variables.includes(value.variable)) variables.push(value.variable);
    return [`${value.variable.name}.${variables.indexOf(value.variable)}`];
  };
  const formatRangeComment = ({ range: { lo, hi } }: Value): string =>
    lo > -Infinity || hi < Infinity ? ` ; ${lo}..${hi}` : "";
  const lines = [`${func.name}(${func.params.map(getValueName).join(", ")})`];
  for (const block of func.blocks) {
    const predecessorComment =
      block.predecessors.length > 0 ? ` ; from ${block.predecessors.map(getBlockLabel).join(" ")}` : "";
    lines.push(`${getBlockLabel(block)}:${block.loop ? " loop" : ""}${predecessorComment}`);
    for (const value of block.code) {
      const op = value.op === "check" && !value.fault ? "assume" : value.op;
      const text = [op, ...formatAttributes(value), ...value.args.map(getValueName)].join(" ");
      lines.push(
        ["store", "set", "yield"].includes(op)
          ? `  ${text}`
          : `  ${getValueName(value)} = ${text}${formatRangeComment(value)}`,
      );
    }
    const { terminator } = block;
    const targets = block.successors.map((next, i) =>
      terminator.kind === "switch" ? `${terminator.cases[i] ?? "else"}:${getBlockLabel(next)}` : getBlockLabel(next),
    );
    lines.push(`  ${[terminator.kind, ...terminator.args.map(getValueName), ...targets].join(" ")}`);
  }
  return `${lines.join("\n")}\n`;
}
