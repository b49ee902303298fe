import { expect, test } from "vitest";
import { PbqpSolver } from "../../../src/compiler/select/pbqp.ts";
import { createSeededRandom } from "../../support/compiler/random.ts";

test("the solution is optimal for a cycle with two pendant variables", () => {
  const random = createSeededRandom(3);
  const edges = [
    [0, 1],
    [1, 2],
    [2, 3],
    [3, 4],
    [4, 1],
    [2, 5],
  ];
  const createTriple = (createElement) => Array.from({ length: 3 }, createElement);
  for (let trial = 0; trial < 100; trial++) {
    const variableCosts = Array.from({ length: 6 }, () => createTriple(() => random(9)));
    const edgeCosts = edges.map(() => createTriple(() => createTriple(() => random(9))));
    const computeTotalCost = (solution) =>
      solution.reduce((sum, option, i) => sum + variableCosts[i][option], 0) +
      edges.reduce((sum, [a, b], i) => sum + edgeCosts[i][solution[a]][solution[b]], 0);
    const solver = new PbqpSolver();
    for (const costs of variableCosts) solver.addVariable([...costs]);
    for (const [i, [a, b]] of edges.entries()) solver.addEdgeCosts(a, b, edgeCosts[i]);
    const allSolutions = Array.from({ length: 3 ** 6 }, (_, n) =>
      variableCosts.map((_, i) => Math.floor(n / 3 ** i) % 3),
    );
    expect(computeTotalCost(solver.findSolution())).toBe(Math.min(...allSolutions.map(computeTotalCost)));
  }
});
