/** Formats a build report as a summary that fits one terminal screen. */
import { styleText } from "node:util";
import type { AdventureReport } from "../adventure/report.ts";
import { createMeters } from "../toolchain/meters.ts";
import type { Report } from "../toolchain/report.ts";

const BAR_WIDTH = 24;
const MAX_LISTED_LINES = 8;

const formatCount = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Avoids `toLocaleString`, whose locale data takes as long to load as the listing takes to format. */
const formatThousands = (value: number): string => `${value}`.replace(/\B(?=(\d{3})+$)/g, ",");

const formatList = (lines: readonly string[]): string[] => [
  ...lines.slice(0, MAX_LISTED_LINES),
  ...(lines.length > MAX_LISTED_LINES ? [`  and ${lines.length - MAX_LISTED_LINES} more, in report.json`] : []),
];

export function formatBar(fraction: number, colour?: "green" | "yellow"): string {
  const filledWidth = Math.min(BAR_WIDTH, Math.ceil(fraction * BAR_WIDTH));
  const cells = "█".repeat(filledWidth);
  return (colour && process.stdout.isTTY ? styleText(colour, cells) : cells) + "░".repeat(BAR_WIDTH - filledWidth);
}

function formatWorldProof({ world, assumptions }: AdventureReport): string[] {
  const assumptionLines = assumptions.map(({ source, claim }) => `  ${source.file}:${source.line}: ${claim}`);
  const provedClaims =
    assumptions.length === 0
      ? "Exits align, spawn points are safe, and no softlock strands the hero."
      : "Exits align and spawn points are safe.\nWinnability is not fully proved. It rests on these lines, which the build cannot decide:";
  return [
    `${formatCount(world.rooms, "room")} and ${formatCount(world.enemyKinds, "enemy type")}. ${provedClaims}`,
    ...formatList(assumptionLines),
  ];
}

export function formatSummary(report: Report | (Report & AdventureReport)): string {
  const { checks, scheme, rom, flashCartridges } = report;
  const meters = createMeters(report).map(({ name, used, size, unit, note }) => {
    const usage = `${formatThousands(used).padStart(6)} of ${formatThousands(size).padStart(6)} ${unit}`;
    return `${name.padEnd(15)}${formatBar(used / size, used / size > 0.9 ? "yellow" : "green")} ${usage.padEnd(24)} ${note}`;
  });
  const checkLines = [...new Set(checks.map(({ source, claim }) => `  ${source.file}:${source.line}: ${claim}`))];
  return [
    ...meters,
    "",
    `${scheme === "4K" ? scheme : `${scheme}, ${rom.size / 1024}K`}. It runs on these flash cartridges: ${flashCartridges.join(", ")}.`,
    ...("world" in report ? formatWorldProof(report) : []),
    checks.length === 0
      ? "The ROM contains no range checks."
      : `${formatCount(checks.length, "range check")} left in the ROM:`,
    ...formatList(checkLines),
  ]
    .map((line) => line.trimEnd())
    .join("\n");
}
