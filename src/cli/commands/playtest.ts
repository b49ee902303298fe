import { createBotGameInfo } from "../../adventure/bot/game-info.ts";
import {
  type PlayStatistics,
  type PlaytestOptions,
  type PlaytestResult,
  runPlaytest,
  type WinRecord,
} from "../../adventure/bot/playtest.ts";
import { CompileError } from "../../diagnostics/diagnostic.ts";
import type { Tv } from "../../vcs/tv.ts";
import { buildAdventure, type GameFlags } from "../cartridge.ts";
import { createProgressLine } from "../progress.ts";
import { formatPlayTime } from "./solve.ts";

const MAX_LISTED_ROOMS = 8;
const HEADINGS = ["time", "damage", "deaths"];

const formatStatistics = ({ frames, damage, deaths }: PlayStatistics, tv: Tv): string[] => [
  formatPlayTime(frames, tv),
  damage.toFixed(1),
  deaths.toFixed(1),
];

function formatTable(headings: readonly string[], rows: readonly (readonly string[])[]): string[] {
  const widths = headings.map((heading, columnIndex) =>
    Math.max(heading.length, ...rows.map((row) => row[columnIndex].length)),
  );
  const formatRow = (row: readonly string[]): string =>
    row
      .map((cell, columnIndex) =>
        columnIndex === 0 ? cell.padEnd(widths[columnIndex]) : cell.padStart(widths[columnIndex]),
      )
      .join("  ");
  return rows.length === 0 ? [] : ["", ...[headings, ...rows].map(formatRow)];
}

function formatPlayTimes(wins: readonly WinRecord[], newcomers: boolean, tv: Tv): string[] {
  if (wins.length === 0) return [];
  const computeMean = (field: keyof WinRecord): number => wins.reduce((sum, win) => sum + win[field], 0) / wins.length;
  const frameCounts = wins.map(({ frames }) => frames);
  const range = [Math.min(...frameCounts), Math.max(...frameCounts)]
    .map((frames) => formatPlayTime(frames, tv))
    .join(" to ");
  const summary = `Mean time to win: ${formatPlayTime(computeMean("frames"), tv)} (${range}), visiting ${Math.round(computeMean("rooms"))} rooms.`;
  const caveat = `That includes ${formatPlayTime(computeMean("pauseFrames"), tv)} of reading and decision time, estimated by a model and not measured on players.`;
  return newcomers ? [summary, caveat] : [summary];
}

export const formatPlaytestSummary = (
  { wins, areas, bosses, rooms }: PlaytestResult,
  { players, newcomers = false, tv = "ntsc" }: PlaytestOptions & { readonly tv?: Tv },
): string =>
  [
    `${wins.length} of ${players} ${newcomers ? "newcomers won" : "won, with no grinding"}. Each value is the mean per player.`,
    ...formatPlayTimes(wins, newcomers, tv),
    ...formatTable(
      ["Area", ...HEADINGS, "health on arrival", "bars lost"],
      areas.map((area) => [
        area.name,
        ...formatStatistics(area, tv),
        area.health.toFixed(1),
        (area.damage / area.health).toFixed(2),
      ]),
    ),
    ...formatTable(
      ["Boss", ...HEADINGS, "defeated without moving"],
      bosses.map((boss) => [
        boss.name,
        ...formatStatistics(boss, tv),
        boss.stationaryWinCount ? `YES, ${boss.stationaryWinCount} of ${boss.stationaryTrialCount} ways` : "no",
      ]),
    ),
    ...formatTable(
      ["Hardest room", ...HEADINGS],
      rooms
        .slice(0, MAX_LISTED_ROOMS)
        .flatMap((room) => (room.damage > 0 ? [[room.name, ...formatStatistics(room, tv)]] : [])),
    ),
  ].join("\n");

export function runPlaytestCommand(root: string, flags: GameFlags & PlaytestOptions): void {
  const { players } = flags;
  const gameInfo = createBotGameInfo(buildAdventure("playtest", root, flags));
  const progress = createProgressLine();
  const result = runPlaytest(gameInfo, flags, (player, view, _, frame) =>
    progress.showProgress(
      frame,
      () => `Player ${player + 1} of ${players}: ${formatPlayTime(frame, flags.tv)} in ${view.room.name}`,
    ),
  );
  progress.clearProgress();
  console.log(formatPlaytestSummary(result, flags));
  if (result.diagnostics.length > 0) throw new CompileError(result.diagnostics);
}
