import { describe, expect, test } from "vitest";
import { createEverydayProgram, EVERYDAY_CASES } from "../../support/compiler/everyday-cases.ts";
import { expectProgramSameAsNode } from "../../support/compiler/expect.ts";

/** Every other case must run without a fault. */
const EXPECTED_FAULT_KINDS = { "an exported list": ["store"], throw: ["throw"] };
const BUILDS = ["balanced/checked", "speed/checked", "size/banked"] as const;

describe.each(Object.entries(EVERYDAY_CASES))("%s", (_, cases) => {
  test.each(cases.map((everydayCase, index) => [everydayCase[0], everydayCase, index]))(
    "%s",
    (name, everydayCase, index) => {
      const { faults } = expectProgramSameAsNode(createEverydayProgram(everydayCase), { builds: [BUILDS[index % 3]] });
      expect(faults.map(({ kind }) => kind)).toEqual(EXPECTED_FAULT_KINDS[name] ?? []);
    },
  );
});
