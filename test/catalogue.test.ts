/** Runs after all other tests, and reads their log of factory calls. It passes only in a run of the whole suite. */
import { expect, test } from "vitest";
import { CATALOGUE_FILES, listFactoryNames, readFactoryCalls } from "./support/diagnostic-factories.ts";

const calls = readFactoryCalls();

/** Codes whose factories word variants of one error. */
const SHARED_CODES = ["rom-full", "not-whole", "build-time-variable"];

test.each(CATALOGUE_FILES)("some test causes each diagnostic of %s", (file) => {
  const factoryNames = listFactoryNames(file);
  const calledNames = calls.filter((call) => call.file === file).map(({ name }) => name);
  expect(factoryNames).not.toEqual([]);
  expect([...new Set(factoryNames).difference(new Set(calledNames))]).toEqual([]);
});

test.each(CATALOGUE_FILES)("no two diagnostics of %s share a code", (file) => {
  const callsByCode = Map.groupBy(
    calls.filter((call) => call.file === file && call.code && !SHARED_CODES.includes(call.code)),
    ({ code }) => code,
  );
  const factoriesByCode = [...callsByCode.values()].map((group) => [...new Set(group.map(({ name }) => name))]);
  expect(factoriesByCode.filter((names) => names.length > 1)).toEqual([]);
});
