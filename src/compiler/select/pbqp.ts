/**
 * A solver for partitioned boolean quadratic problems (PBQP): selects one option per variable to minimise the sum of
 * option costs and pairwise costs. It is exact as long as some remaining variable has at most two neighbours.
 */
type Matrix = number[][];

interface PbqpVariable {
  readonly costs: number[];
  /** Rows correspond to this variable's options, and columns to the neighbour's. */
  readonly neighbours: Map<number, Matrix>;
}

const transposeMatrix = (matrix: Matrix): Matrix => matrix[0].map((_, column) => matrix.map((row) => row[column]));

function findMinIndex(costs: readonly number[]): number {
  let minIndex = 0;
  for (let i = 1; i < costs.length; i++) if (costs[i] < costs[minIndex]) minIndex = i;
  return minIndex;
}

export class PbqpSolver {
  private readonly variables: PbqpVariable[] = [];

  addVariable(costs: number[]): void {
    this.variables.push({ costs, neighbours: new Map() });
  }

  addEdgeCosts(first: number, second: number, costs: Matrix): void {
    const existingCosts = this.variables[first].neighbours.get(second);
    const sum = existingCosts ? costs.map((row, i) => row.map((cost, j) => cost + existingCosts[i][j])) : costs;
    this.variables[first].neighbours.set(second, sum);
    this.variables[second].neighbours.set(first, transposeMatrix(sum));
  }

  /** Returns the index of the selected option of each variable. */
  findSolution(): number[] {
    const solution: number[] = [];
    const removed: number[] = [];
    const remaining = new Set(this.variables.keys());
    while (remaining.size > 0) {
      const previousSize = remaining.size;
      for (const id of remaining) {
        if (this.variables[id].neighbours.size > 2 && this.variables[id].costs.length > 1) continue;
        if (this.variables[id].costs.length === 1) solution[id] = this.assignGreedily(id);
        else removed.push(this.eliminateVariable(id));
        remaining.delete(id);
      }
      if (remaining.size < previousSize) continue;
      const maxDegreeId = [...remaining].reduce((a, b) =>
        this.variables[b].neighbours.size > this.variables[a].neighbours.size ? b : a,
      );
      solution[maxDegreeId] = this.assignGreedily(maxDegreeId);
      remaining.delete(maxDegreeId);
    }
    for (const id of removed.reverse()) {
      const { costs, neighbours } = this.variables[id];
      solution[id] = findMinIndex(
        costs.map((ownCost, i) =>
          [...neighbours].reduce((sum, [neighbourId, matrix]) => sum + matrix[i][solution[neighbourId]], ownCost),
        ),
      );
    }
    return solution;
  }

  /**
   * Removes the variable `id`, adding its minimum cost for each combination of its neighbours' options to their costs.
   */
  private eliminateVariable(id: number): number {
    const { costs, neighbours } = this.variables[id];
    const [first, second] = neighbours;
    for (const neighbourId of neighbours.keys()) this.variables[neighbourId].neighbours.delete(id);
    if (!first) return id;
    const [rows, columns] = [first[1], second?.[1] ?? costs.map(() => [0])];
    const minCosts = rows[0].map(() => columns[0].map(() => Infinity));
    for (let i = 0; i < costs.length; i++) {
      const column = columns[i];
      for (let j = 0; j < minCosts.length; j++) {
        const [base, row] = [costs[i] + rows[i][j], minCosts[j]];
        if (base < Infinity) for (let k = 0; k < row.length; k++) row[k] = Math.min(row[k], base + column[k]);
      }
    }
    if (second) this.addEdgeCosts(first[0], second[0], minCosts);
    else for (const [j, [cost]] of minCosts.entries()) this.variables[first[0]].costs[j] += cost;
    return id;
  }

  /** Selects the option of the variable `id` with the lowest cost, considering only its direct neighbours. */
  private assignGreedily(id: number): number {
    const { costs, neighbours } = this.variables[id];
    const estimateCost = (ownCost: number, i: number): number =>
      [...neighbours].reduce(
        (sum, [neighbourId, matrix]) =>
          sum + Math.min(...matrix[i].map((cost, j) => cost + this.variables[neighbourId].costs[j])),
        ownCost,
      );
    const option = findMinIndex(costs.map(estimateCost));
    for (const [neighbourId, matrix] of neighbours) {
      this.variables[neighbourId].neighbours.delete(id);
      for (const [j, cost] of matrix[option].entries()) this.variables[neighbourId].costs[j] += cost;
    }
    return option;
  }
}
