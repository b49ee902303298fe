import { expect, test } from "vitest";
import { parseReplay } from "../../src/emulator/replay.ts";
import { SaveKey } from "../../src/emulator/savekey.ts";
import { buildSource, powerOn } from "./support.ts";

test("each key of a replay sets its own property, and `pressed` lasts one frame", () => {
  const directions = ["up", "down", "left", "right", "fire", "fire2"];
  const properties = {
    ...Object.fromEntries(
      directions.flatMap((name) => [
        [name, `joystick0.${name}`],
        [`p2-${name}`, `joystick1.${name}`],
      ]),
    ),
    ...{ reset: "switches.reset", select: "switches.select", "black-white": "switches.blackWhite" },
    ...{ "left-difficulty": "switches.leftDifficulty", "right-difficulty": "switches.rightDifficulty" },
  };
  const build = buildSource(`const m = v.ram({ sum: v.u8, presses: v.u8 });
export default v.defineCartridge({ title: "T", kernel: v.arcadeKernel, onOverscan() {
  m.sum = 0;
  ${Object.values(properties)
    .map((property, index) => `if (v.${property}) m.sum += ${index + 1};`)
    .join("\n")}
  if (v.joystick1.pressed.fire) m.presses++;
  v.player0.y = m.sum + m.presses;
}, onVerticalBlank() { v.player1.y = m.sum; } });`);
  const { atari, read } = powerOn(build);
  for (const [index, key] of Object.keys(properties).entries()) {
    atari.holdKeys(parseReplay(`0 ${key.toUpperCase()}`, "replay.txt")[0].keys);
    atari.runFrames(2);
    expect(read("m_sum"), key).toBe(index + 1);
  }
  expect(read("m_presses")).toBe(1);
  expect(build.report.controllers).toEqual(["genesis", "genesis"]);
});

test("two paddles are measured in each frame, and keep their positions", () => {
  const { atari, read } = powerOn(
    buildSource(`export default v.defineCartridge({ title: "T", kernel: v.arcadeKernel, onOverscan() {
  v.player0.y = v.paddles[0].position; v.player1.y = v.paddles[1].position; v.ball.y = v.paddles[1].fire ? 1 : 0;
} });`),
  );
  const readState = (...keys) => {
    atari.holdKeys(keys);
    atari.runFrames(2);
    return [read("player0_y"), read("player1_y"), read("ball_y")];
  };
  expect(readState("paddle0=0", "paddle1=380")).toEqual([87, 0, 0]);
  expect(readState("paddle0=101", "paddle1-fire")).toEqual([37, 0, 1]);
});

test("bytes written to the SaveKey are read after the next power-on, and its absence is reported", () => {
  const build = buildSource(`const m = v.ram({ bytes: v.array(3, v.u8), result: v.u8 });
export default v.defineCartridge({ title: "T", kernel: v.arcadeKernel, *main() {
  m.result += (yield* v.readSaveKey(0x3001, m.bytes)) ? 1 : 2;
  m.bytes[2] += 5;
  yield* v.writeSaveKey(0x3001, m.bytes);
  while (true) yield;
} });`);
  const saveKey = new SaveKey();
  const results = [saveKey, saveKey, undefined].map((device) => {
    const { atari, read } = powerOn(build, { saveKey: device });
    device?.cutPower(Infinity);
    for (let frame = 0; frame < 20; frame++) expect(atari.runFrame()).toBe(262 * 76);
    return [read("m_result"), read("m_bytes", 2)];
  });
  expect(results).toEqual([
    [1, 4],
    [1, 9],
    [2, 5],
  ]);
  expect([...saveKey.memory.subarray(0x3000, 0x3005)]).toEqual([255, 255, 255, 9, 255]);
});

test("more than 128 bytes of state select the smallest scheme with a SuperChip", () => {
  const { report } = buildSource(`const m = v.ram({ bytes: v.array(120, v.u8) });
export default v.defineCartridge({ title: "T", kernel: v.arcadeKernel, onOverscan() { v.player0.y = m.bytes[v.random() % 120]++; } });`);
  expect(report.scheme).toBe("F8SC");
});
