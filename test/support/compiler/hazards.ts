/**
 * Node continues where the ROM may fault: on division by zero, on an out-of-bounds read of a constant array, and when a
 * local exceeds 16 bits. A second run, of a copy that is instrumented at each such expression, detects these hazards.
 * It is used only to justify a fault; the expected values come from the unmodified source.
 */
import { parse } from "@babel/parser";
import { type Node, traverseFast } from "@babel/types";
import MagicString from "magic-string";
import type { Fault } from "../../../src/compiler/ir/types.ts";

export const MONITOR_NAME = "__watch";

export function createHazardMonitor(reportHazard: (kind: Fault["kind"]) => void): object {
  const containers: unknown[] = [];
  const checkLocal = (value: unknown): unknown => {
    // The compiler chooses the signedness of a 16-bit local, so any value outside the signed range counts as a hazard.
    if (typeof value === "number" && (value < -32768 || value > 32767)) reportHazard("overflow");
    return value;
  };
  return {
    local: checkLocal,
    divisor(value: number): number {
      if (value === 0) reportHazard("division");
      return value;
    },
    container(value: unknown): unknown {
      containers.push(value);
      return value;
    },
    key(key: PropertyKey): PropertyKey {
      const container = Object(containers.pop());
      if (typeof key !== "string" && !(key in container)) reportHazard("index");
      return key;
    },
    /** For `i++`, whose result `value` differs from the `stored` value. */
    updated(value: number, stored: number): number {
      checkLocal(stored);
      return value;
    },
  };
}

export function instrumentScript(script: string): string {
  const text = new MagicString(script);
  const wrapNode = (node: Node, method: string, extraArguments = ""): void => {
    text.appendRight(node.start ?? 0, ` ${MONITOR_NAME}.${method}((`).prependLeft(node.end ?? 0, `)${extraArguments})`);
  };
  traverseFast(parse(script), (node) => {
    if (node.type === "BinaryExpression" || node.type === "AssignmentExpression") {
      if (node.type === "AssignmentExpression" && node.left.type === "Identifier") wrapNode(node, "local");
      if (["/", "%", "%="].includes(node.operator)) wrapNode(node.right, "divisor");
    } else if (node.type === "MemberExpression" && node.computed) {
      wrapNode(node.object, "container");
      wrapNode(node.property, "key");
    } else if (node.type === "UpdateExpression" && node.argument.type === "Identifier") {
      wrapNode(node, "updated", `, ${node.argument.name}`);
    }
  });
  return text.toString();
}
