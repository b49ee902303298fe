/** Generates statements that are common in games, in which a guard condition keeps a store in range. */
import { pickEdgeCaseValue, pickElement, pickInteger } from "../random.ts";
import { generateIndex, generateLvalue, generateNumber, generateRead } from "./expressions.ts";
import { createRange, generateClamp, generateConstant } from "./ranges.ts";
import { pickWeighted, type Scope } from "./scope.ts";
import { createLiteral, createStatement, type SyntaxNode } from "./syntax.ts";

export function generateIdiom(scope: Scope): SyntaxNode {
  const { random } = scope;
  const x = generateLvalue(scope, 0, true);
  const [lo, hi] = [createLiteral(x.lo), createLiteral(x.hi)];
  const inRangeLiteral = createLiteral(pickEdgeCaseValue(random, x.lo, x.hi));
  const step = pickInteger(random, 1, 4);
  const operand = generateRead(scope, 0);
  const local = scope.allocateName("v");
  const action = createStatement`${x} = ${inRangeLiteral};`;
  const wrapWeight = x.store === "wraps" ? 1 : 0;
  const bit = generateIndex(scope, 8, 1);
  return pickWeighted<SyntaxNode>(random, [
    [2, () => createStatement`if (${x} < ${hi}) ${x}++;`],
    [2, () => createStatement`if (${x} ${pickElement(random, [">", "!=="])} ${lo}) ${x}--;`],
    [1, () => createStatement`if (${x} + ${step} <= ${hi}) ${x} += ${step};`],
    [1, () => createStatement`if (${x} >= ${x.lo + step}) ${x} -= ${step};\nelse {${action}}`],
    [1, () => createStatement`${x} = ${x} === ${hi} ? ${lo} : ${x} + 1;`],
    [1, () => createStatement`${x} = Math.min(${x} + ${generateClamp(scope, operand, createRange(0, 255))}, ${hi});`],
    [1, () => createStatement`${x} = Math.max(${x} - ${generateClamp(scope, operand, createRange(0, 255))}, ${lo});`],
    [
      1,
      () =>
        createStatement`if (${operand} < ${x} && ${x} > ${lo}) ${x}--;\nelse if (${operand} > ${x} && ${x} < ${hi}) ${x}++;`,
    ],
    [
      2,
      () =>
        createStatement`const ${local} = ${x} + ${generateNumber(scope, 1)};\nif (${local} >= ${lo} && ${local} <= ${hi}) ${x} = ${local};`,
    ],
    [
      1,
      () =>
        createStatement`let ${local} = ${x} - ${operand};\nif (${local} < ${lo}) ${local} = ${lo};\nelse if (${local} > ${hi}) ${local} = ${hi};\n${x} = ${local};`,
    ],
    [2 * wrapWeight, () => createStatement`if (--${x} === 0) {${action}}`],
    [wrapWeight, () => createStatement`if (++${x} >= ${generateConstant(scope)}) {${action}}`],
    [wrapWeight, () => createStatement`${x} = (${x} >> 1) ^ (${x} & 1 ? ${inRangeLiteral} : 0);`],
    [wrapWeight, () => createStatement`${x} = (${x} << 1) | ((${operand} >> 7) & 1);`],
    [wrapWeight, () => createStatement`${x} = (${x} << 8) | (${operand} & 255);`],
    [wrapWeight, () => createStatement`${x} += Math.sign(${operand} - ${x});`],
    [wrapWeight, () => createStatement`${x} ${pickElement(random, ["|= ", "^= ", "&= ~"])}(1 << ${bit});`],
    [
      2 * wrapWeight,
      () => {
        const y = generateLvalue(scope, 0, true);
        return y.store === "wraps"
          ? createStatement`const ${local} = ${x};\n${x} = ${y};\n${y} = ${local};`
          : undefined;
      },
    ],
  ]);
}
