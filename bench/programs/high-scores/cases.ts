import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x300c, (random) => ({
    scores: createArray(5, () => random(65536)).sort((a, b) => b - a),
    players: createArray(5, () => random(256)),
    score: random(60001),
    seconds: random(100),
    player: random(256),
  }));
