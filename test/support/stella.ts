/** Drives Stella 6.7, without a display, through its debugger's scripts. */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { decode } from "fast-png";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../src/emulator/atari.ts";
import type { Replay } from "../../src/emulator/replay.ts";
import { detectScheme } from "../../src/vcs/cartridge-schemes.ts";
import { getFrameLines, type Tv } from "../../src/vcs/tv.ts";
import { runTool, withTemporaryDirectory } from "./tools.ts";

export interface StellaOptions {
  readonly frames: number;
  /** The standard that the ROM was built for. Stella is not told it. */
  readonly tv?: Tv;
  /** The default is rom.bin, from which Stella can derive neither the scheme nor the television standard. */
  readonly fileName?: string;
  readonly replay?: Replay;
  /** Connects a SaveKey with this memory, which is updated after the run. */
  readonly saveKey?: Uint8Array;
  /** The frames after which RAM and the screen are also captured. */
  readonly snapshotFrames?: readonly number[];
}

export interface StellaSnapshot {
  readonly frame: number;
  /** $80-$FF. */
  readonly ram: Uint8Array;
  readonly superChip: Uint8Array;
  /** TIA colours, laid out as `Atari.pixels` is. */
  readonly pixels: Uint8Array;
}

export interface StellaRun extends StellaSnapshot {
  readonly snapshots: readonly StellaSnapshot[];
  /** The number of frames, after the first ten, that had the standard's scanline count. The expected value is `frames - 10`. */
  readonly steadyFrames: number;
  /** Stella's log of reads of the SuperChip's write port, and writes to its read port. */
  readonly portFaults: readonly string[];
  /** The bank-switching scheme and the display format that Stella detected, in its own names. */
  readonly scheme: string | undefined;
  readonly format: string | undefined;
  readonly leftController: string | undefined;
}

/** Stella's screen starts this many scanlines above that of 6502.ts. */
const TOP_MARGINS: Readonly<Record<Tv, number>> = { ntsc: 14, pal60: 14, pal50: 31 };
const WARM_UP_FRAMES = 10;

// Power-on state and undriven bits are random. Stella seeds them from the clock, so each run differs.
const SETTINGS = `-video software -vsync 0 -audio.enabled 0 -palette user
  -dev.tv.jitter 0 -logtoconsole 1 -loglevel 1 -dbg.logbreaks 1 -dbg.ghostreadstrap 1 -dev.settings 1
  -dev.ramrandom 1 -dev.bankrandom 1 -dev.cpurandom SAXYP -dev.tiarandom 1 -dev.tiadriven 1 -dev.timemachine 0
  -dev.stats 0 -ss1x 1`.split(/\s+/);

/**
 * Each colour's three channels encode its index, in steps wide enough to be decoded after Stella's gamma correction.
 */
const LEVELS = [0, 60, 110, 160, 205, 255];
const PALETTE = Uint8Array.from({ length: (128 + 128 + 8) * 3 }, (_, index) => {
  const colour = Math.floor(index / 3) % 128;
  return LEVELS[Math.floor(colour / 6 ** (index % 3)) % 6];
});

function decodeColour(channels: ArrayLike<number>, index: number): number {
  const getLevelIndex = (value: number): number => LEVELS.findIndex((level) => value <= level + 2);
  return (
    (getLevelIndex(channels[index]) +
      6 * getLevelIndex(channels[index + 1]) +
      36 * getLevelIndex(channels[index + 2])) <<
    1
  );
}

function createDebuggerScript(
  { frames, replay = [], tv = "ntsc" }: StellaOptions,
  snapshotFrames: readonly number[],
  hasSuperChip: boolean,
): string[] {
  const portTraps = [
    // The dummy read of an indexed store is harmless, because the store follows at once.
    "trapReadIf {(*(pc-3))!=$9d&&(*(pc-3))!=$99&&(*(pc-2))!=$91} f000 f07f",
    "trapWrite f080 f0ff",
  ];
  const lines = [
    "ram 0 0", // VSYNC may be on at power-on, which would add a frame to some runs
    "exec count.script first",
    ...(hasSuperChip ? portTraps : []),
    // Stella logs the last trap whose condition holds, whatever its address, so every VSYNC needs one that does.
    `trapWriteIf {_scanEnd!=#${getFrameLines(tv)}&&(*(pc-1))<$10} 0`,
    `trapWriteIf {_scanEnd==#${getFrameLines(tv)}&&(*(pc-1))<$10} 0`,
  ];
  const changes = new Map(replay.filter(({ frame }) => frame < frames).map(({ frame, keys }) => [frame, keys]));
  const usesRightPort = replay.some(({ keys }) => keys.some((key) => key.startsWith("p2-")));
  let currentFrame = 0;
  let previousPins: string[] = [];
  for (const frame of [...new Set([...changes.keys(), ...snapshotFrames])].sort((a, b) => a - b)) {
    for (; currentFrame < frame; currentFrame = Math.min(frame, currentFrame + 10_000))
      lines.push(`frame #${Math.min(frame - currentFrame, 10_000)}`);
    if (snapshotFrames.includes(frame))
      lines.push(...["ram", "chip", "snap"].map((part) => `exec ${part}.script ${part}${frame}x`));
    const keys = changes.get(frame);
    if (!keys) continue;
    // No debugger command operates the console switches, so their RIOT pins are set to outputs and driven low.
    const pins = [
      ...(["up", "down", "left", "right", "fire"] as const).flatMap((key) => [
        `joy0${key} ${keys.includes(key) ? 0 : 1}`,
        ...(usesRightPort ? [`joy1${key} ${keys.includes(`p2-${key}`) ? 0 : 1}`] : []),
      ]),
      `ram 282 0\nram 283 ${Number(keys.includes("reset")) + 2 * Number(keys.includes("select"))}`,
    ];
    lines.push(...pins.filter((pin, index) => pin !== previousPins[index]));
    previousPins = pins;
  }
  return [...lines, "step", "exitRom"];
}

function readSnapshot(directory: string, frame: number, tv: Tv): StellaSnapshot {
  const readDump = (part: string): Buffer => {
    const name = readdirSync(directory).find((file) => file.includes(`_${part}${frame}x`));
    if (!name) throw new Error(`Stella wrote no ${part} dump for frame ${frame}`);
    return readFileSync(join(directory, name));
  };
  const readBytes = (part: string): Uint8Array =>
    Uint8Array.from(String(readDump(part)).match(/(?<= )[0-9a-f]{2}\b/gi) ?? [], (hex) => Number.parseInt(hex, 16));
  const { data, width, channels } = decode(readDump("snap"));
  const pixels = Uint8Array.from({ length: SCREEN_WIDTH * SCREEN_HEIGHT }, (_, index) => {
    const [x, y] = [index % SCREEN_WIDTH, Math.floor(index / SCREEN_WIDTH) + TOP_MARGINS[tv]];
    return decodeColour(data, (y * width + (x * width) / SCREEN_WIDTH) * channels);
  });
  return { frame, ram: readBytes("ram"), superChip: readBytes("chip"), pixels };
}

/** Runs a ROM of any scheme. Frames count as `Atari.runFrame` counts them, but end three lines later, as VSYNC goes off. */
export function runStella(rom: Uint8Array, options: StellaOptions): StellaRun {
  const { frames, saveKey, snapshotFrames = [], fileName = "rom.bin", tv = "ntsc" } = options;
  const script = createDebuggerScript(options, [...snapshotFrames, frames], !!detectScheme(rom).ram);
  return withTemporaryDirectory((directory) => {
    const eeprom = join(directory, "nvram", "savekey_eeprom.dat");
    mkdirSync(join(directory, "nvram"));
    if (saveKey) writeFileSync(eeprom, saveKey);
    // Stella discards a script's output, so each result is dumped to a file by a separate script.
    const files = {
      [fileName]: rom,
      "stella.pal": PALETTE,
      "autoexec.script": `${script.join("\n")}\n`,
      "count.script": "dump _fCount _fCount 1\n",
      "ram.script": "dump 80 ff 1\n",
      "chip.script": "dump f080 f0ff 1\n",
      "snap.script": "saveSnap\n",
    };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(directory, name), content);

    const directoryOptions = ["-basedir", "-userdir", "-snapsavedir"].flatMap((option) => [option, directory]);
    const args = [...directoryOptions, ...SETTINGS, ...(saveKey ? [] : ["-rc", "JOYSTICK"]), "-debug", fileName];
    const log = runTool("stella", args, directory, { SDL_VIDEODRIVER: "dummy", SDL_AUDIODRIVER: "dummy" });
    if (saveKey && existsSync(eeprom)) saveKey.set(readFileSync(eeprom));

    // Stella's frame count does not start at zero.
    const firstFrame = Number.parseInt(
      readFileSync(join(directory, `${parse(fileName).name}_dbg_first.dump`), "utf8"),
      16,
    );
    const steadyFrameNumbers = [...log.matchAll(/^WTrap.*_scanEnd==[^}]*} *(\d+)/gm)].map(
      ([, count]) => Number(count) - firstFrame,
    );
    return {
      ...readSnapshot(directory, frames, tv),
      snapshots: snapshotFrames.map((frame) => readSnapshot(directory, frame, tv)),
      steadyFrames: new Set(steadyFrameNumbers.filter((frame) => frame > WARM_UP_FRAMES && frame <= frames)).size,
      portFaults: log.split("\n").filter((line) => /^[RW]Trap/.test(line) && !line.includes("_scanEnd")),
      scheme: /Bankswitch Type: *(\w+)/.exec(log)?.[1],
      leftController: /Controller 0: *(.*?) in left/i.exec(log)?.[1],
      format: /Display Format: *(\w+)/.exec(log)?.[1],
    };
  });
}
