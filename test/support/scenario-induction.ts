/**
 * Proves on the machine code that a room's timing scenarios hold in every gameplay frame: entering the room establishes
 * them, and every window that can run until the hero leaves preserves them.
 */
import type { LinkedGame } from "../../src/adventure/build.ts";
import { Screen } from "../../src/adventure/schema/state.ts";
import type { Assumption, Scenario } from "../../src/lang/scenario.ts";
import { UnboundedLoopError } from "../../src/m6502/timing/wcet.ts";
import { type ByteConstraint, getScenarioConstraints } from "../../src/toolchain/scenario-constraints.ts";
import { createWcetAnalyser, findEntryCallSites } from "../../src/toolchain/timing-check.ts";

const ENTRY_SCREENS = [Screen.Enter, Screen.SpawnEnemies, Screen.InitialiseObjects];
const ROOM_SCREENS = [Screen.Redraw, Screen.InitialiseObjects, Screen.Text, Screen.Pausing, Screen.Paused, Screen.Play];

/** Returns a description of each write that can take the state outside the scenarios of its room. */
export function listScenarioViolations({ linked, engine }: LinkedGame, scenarios: readonly Scenario[]): string[] {
  const { flow, code, target } = linked;
  const { game, room } = engine.state;
  const analyseCall = createWcetAnalyser(flow, code, target.memory, target.fault);
  const getConstraints = (assume: readonly Assumption[]): ByteConstraint[] =>
    getScenarioConstraints({ name: "", assume }, code);
  const assumeScreen = (screen: number): Assumption => ({ container: game, key: "screen", values: [screen] });
  const violations = new Set<string>();
  const overscanScenarios = scenarios.filter(({ entry }) => entry === "onOverscan");
  for (const [name, [{ assume }]] of Map.groupBy(overscanScenarios, ({ name }) => name)) {
    // The scenarios of a room together cover every value of the clock.
    const invariant = assume.filter(({ container }) => container !== game);
    const allowedBytes = getConstraints(invariant);
    const runWindow = (window: (typeof target.windows)[number], bytes: ByteConstraint[]): ByteConstraint[] => {
      const bound = analyseCall(findEntryCallSites(window, linked)[0], bytes);
      if (bound instanceof UnboundedLoopError) throw bound;
      return allowedBytes.map(([address]) => [address, bound.listExitValues(address)]);
    };
    const checkBytes = (bytes: readonly ByteConstraint[], stage: string): void => {
      for (const [index, [address, values]] of bytes.entries()) {
        const extraValues = values.filter((value) => !allowedBytes[index][1].includes(value));
        const variable = code.variables.find((other) => (address - other.address) >>> 0 < other.length);
        if (extraValues.length > 0)
          violations.add(`${name}, ${stage}: ${variable?.name} can be ${extraValues.slice(0, 6)}`);
      }
    };

    let bytes = getConstraints(invariant.filter(({ container, key }) => container === room && key === "index"));
    const blankWindow = target.windows.find(({ entry }) => entry === "onBlankFrame") ?? target.windows[0];
    for (const screen of ENTRY_SCREENS)
      bytes = runWindow(blankWindow, [...bytes, ...getConstraints([assumeScreen(screen)])]);
    checkBytes(bytes, "entry");

    // An event names its slot, so each is analysed alone.
    const events = invariant.find(({ key }) => key === "event") as Assumption;
    for (const screen of ROOM_SCREENS) {
      for (const window of target.windows) {
        const isUpdate = screen === Screen.Play && window.entry === "onOverscan";
        for (const values of isUpdate ? events.values.map((event) => [event]) : [events.values]) {
          const start = getConstraints([...invariant, { ...events, values }, assumeScreen(screen)]);
          checkBytes(
            runWindow(window, start),
            `${window.name} of screen ${screen}${isUpdate ? ` with event ${values}` : ""}`,
          );
        }
      }
    }
  }
  return [...violations];
}
