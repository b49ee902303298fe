/** Path conditions: the constraints on values that follow from the branches taken to reach a block. */
import { createConstant } from "../ir/build.ts";
import { isDominator } from "../ir/graph.ts";
import type { Block, CompareOp, Func, Value } from "../ir/types.ts";
import { isCompare, splitBaseAndOffset } from "../ir/values.ts";
import type { Relation } from "./interval.ts";

/** On the edge `from → to`, `value + offset` satisfies `relation` with `operand`. */
export interface Condition {
  readonly from: Block;
  readonly to: Block;
  /** Whether the edge is the only incoming edge of `to`, excluding back edges. */
  readonly dominatesTarget: boolean;
  readonly offset: number;
  readonly relation: Relation;
  readonly operand: Value;
}

const ZERO = createConstant(0);
const NEGATED_RELATIONS: Record<CompareOp, Relation> = { eq: "ne", ne: "eq", lt: "ge", le: "gt" };
const SWAPPED_RELATIONS: Record<Relation, Relation> = { eq: "eq", ne: "ne", lt: "gt", le: "ge", gt: "lt", ge: "le" };

export function findConditions(func: Func): Map<Value, Condition[]> {
  const conditions = new Map<Value, Condition[]>();
  const recordCondition = (value: Value, condition: Condition): void => {
    if (value.op === "const") return;
    const valueConditions = conditions.get(value);
    if (valueConditions) valueConditions.push(condition);
    else conditions.set(value, [condition]);
    const { base, offset } = splitBaseAndOffset(value);
    if (base && base !== value) recordCondition(base, { ...condition, offset: condition.offset + offset });
  };
  for (const from of func.blocks) {
    const { terminator } = from;
    if (from.successors.length < 2) continue;
    const [testedValue] = terminator.args;
    from.successors.forEach((to, index) => {
      const dominatesTarget = to.predecessors.every(
        (predecessor) => predecessor === from || isDominator(to, predecessor),
      );
      const recordRelation = (value: Value, relation: Relation, operand: Value): void =>
        recordCondition(value, { from, to, dominatesTarget, offset: 0, relation, operand });
      if (terminator.kind === "branch") {
        recordRelation(testedValue, index === 0 ? "ne" : "eq", ZERO);
        if (!isCompare(testedValue.op)) return;
        const relation = index === 0 ? testedValue.op : NEGATED_RELATIONS[testedValue.op];
        recordRelation(testedValue.args[0], relation, testedValue.args[1]);
        recordRelation(testedValue.args[1], SWAPPED_RELATIONS[relation], testedValue.args[0]);
      } else if (terminator.kind === "switch" && index < terminator.cases.length) {
        recordRelation(testedValue, "ge", createConstant(Math.min(...terminator.cases[index])));
        recordRelation(testedValue, "le", createConstant(Math.max(...terminator.cases[index])));
      }
    });
  }
  return conditions;
}

/** Returns whether the condition is true in `block`, or on its edge to `next`. */
export const isConditionActive = ({ from, to, dominatesTarget }: Condition, block: Block, next?: Block): boolean =>
  (from === block && to === next) || (dominatesTarget && isDominator(to, block));
