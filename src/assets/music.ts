/** Parses music/*.txt. */

import { type DiagnosticCollector, throwParseError } from "../diagnostics/collector.ts";
import type { SourceLocation } from "../diagnostics/source-location.ts";
import {
  createChannelLengthDiagnostic,
  createEmptyBlockDiagnostic,
  createInvalidNoteDiagnostic,
  createInvalidStatementDiagnostic,
  createMisplacedStatementDiagnostic,
  createOutOfTuneDiagnostic,
  createOverLimitDiagnostic,
  createUnknownNameDiagnostic,
} from "./diagnostics.ts";
import { ASSET_LIMITS } from "./limits.ts";
import {
  addUniqueEntry,
  type Line,
  parseInteger,
  parseName,
  parseStatement,
  type StatementSyntax,
  splitBlocks,
  type Token,
} from "./lines.ts";
import type { Note, Sound } from "./model.ts";
import { findNearestTuning, listNotesInTune, parseSemitone, TOLERANCE_CENTS, VOICES } from "./pitch.ts";

const GRAMMAR = {
  tune: { example: "tune victory once step 8", values: [1, 2], clauses: ["step"] },
  effect: { example: "effect splash step 2", values: [1, 1], clauses: ["step"] },
  1: { example: "1 square v6 c4 - e4 .", values: [1, Infinity] },
  2: { example: "2 bass v4 c2 - . .", values: [1, Infinity] },
  play: { example: "play noise v9 @4 @8 v4 @12", values: [1, Infinity] },
} as const satisfies Record<string, StatementSyntax>;

/** The notes parsed so far for one channel, and the voice and volume of its next note. */
interface Channel {
  readonly notes: Note[];
  voice: string;
  volume: number;
}

export function readMusic(
  files: readonly (readonly Line[])[],
  collector: DiagnosticCollector,
): { tunes: Map<string, Sound>; effects: Map<string, Sound> } {
  const tunes = new Map<string, Sound>();
  const effects = new Map<string, Sound>();
  const blocks = files.flatMap((lines) => splitBlocks(lines, ["tune", "effect"]));
  if (blocks.length > ASSET_LIMITS.sounds) {
    const { heading, lines } = blocks[ASSET_LIMITS.sounds];
    collector.addError(
      createOverLimitDiagnostic((heading ?? lines[0]).source, "tunes and effects", blocks.length, ASSET_LIMITS.sounds),
    );
    return { tunes, effects };
  }
  collector.mapWithRecovery(blocks, ({ heading, lines }) => {
    if (!heading)
      throwParseError(
        createMisplacedStatementDiagnostic(
          parseStatement(lines[0], GRAMMAR).source,
          "this statement",
          "a `tune NAME` or `effect NAME` line",
        ),
      );
    const { keyword, source, values, clauses } = parseStatement(heading, GRAMMAR);
    const [name, onceToken, isTune] = [parseName(values[0]), values[1], keyword === "tune"];
    const channels: Note[][] = [];
    addUniqueEntry(
      isTune ? tunes : effects,
      name,
      { name, source, loops: isTune && !onceToken, channels },
      `the ${keyword} ${name}`,
    );
    if (onceToken && onceToken.text !== "once") {
      throwParseError(
        createInvalidStatementDiagnostic(
          onceToken.source,
          `unexpected token \`${onceToken.text}\` in a \`tune\` statement`,
          GRAMMAR.tune.example,
        ),
      );
    }
    const stepFrames = clauses.step ? parseInteger(clauses.step[0], "`step` (frames per note)", 1, 60) : isTune ? 8 : 2;
    const errorCount = collector.errors.length;
    channels.push(...readChannels(lines, isTune, stepFrames, collector));
    if (collector.errors.length === errorCount) checkChannels(channels, source, `the ${keyword} ${name}`, isTune);
  });
  return { tunes, effects };
}

function readChannels(
  lines: readonly Line[],
  isTune: boolean,
  stepFrames: number,
  collector: DiagnosticCollector,
): Note[][] {
  const channels = [0, 1].map((): Channel => ({ notes: [], voice: "square", volume: 8 }));
  const warnedNotes = new Set<string>();
  collector.mapWithRecovery(lines, (line) => {
    const { keyword, source, values } = parseStatement(line, GRAMMAR);
    if (isTune === (keyword === "play")) {
      throwParseError(
        createMisplacedStatementDiagnostic(
          source,
          `\`${keyword}\``,
          isTune ? "an `effect NAME` line" : "a `tune NAME` line",
        ),
      );
    }
    const channel = channels[keyword === "2" ? 1 : 0];
    for (const token of values) {
      if (VOICES.has(token.text)) channel.voice = token.text;
      else if (/^v\d/.test(token.text)) channel.volume = parseInteger(token, "the volume", 0, 15, token.text.slice(1));
      else if (token.text !== "|")
        appendNote(channel.notes, { ...parseTone(token, channel, warnedNotes, collector), frames: stepFrames });
    }
  });
  return channels.map(({ notes }) => notes).filter((notes) => notes.length > 0);
}

function parseTone(
  token: Token,
  channel: Channel,
  warnedNotes: Set<string>,
  collector: DiagnosticCollector,
): Omit<Note, "frames"> {
  const { voice, volume } = channel;
  const waves = VOICES.get(voice) ?? [];
  if (token.text === ".") return { control: 0, divider: 0, volume: 0 };
  if (token.text === "-") {
    // A held note uses the channel's current volume, which allows fades.
    const previousNote = channel.notes.at(-1) ?? throwParseError(createInvalidNoteDiagnostic(token));
    return previousNote.volume === 0 ? previousNote : { ...previousNote, volume };
  }
  if (token.text.startsWith("@")) {
    return {
      control: waves[0].control,
      divider: parseInteger(token, "the divider", 0, 31, token.text.slice(1)),
      volume,
    };
  }
  if (/^[a-z]{3,}$/.test(token.text))
    throwParseError(createUnknownNameDiagnostic(token, "voice", [...VOICES.keys()], ""));
  const semitone = parseSemitone(token.text) ?? throwParseError(createInvalidNoteDiagnostic(token));
  const { control, divider, cents } =
    findNearestTuning(waves, semitone) ?? throwParseError(createInvalidNoteDiagnostic(token));
  if (Math.abs(cents) > TOLERANCE_CENTS && !warnedNotes.has(voice + semitone)) {
    warnedNotes.add(voice + semitone);
    collector.warnings.push(
      createOutOfTuneDiagnostic(token, voice, cents, listNotesInTune(waves, semitone).slice(0, 4)),
    );
  }
  return { control, divider, volume };
}

/** Appends `note`, merging it with an equal predecessor, because the TIA cannot retrigger a tone. */
function appendNote(notes: Note[], note: Note): void {
  const last = notes.at(-1);
  const isSameTone = last?.control === note.control && last.divider === note.divider && last.volume === note.volume;
  if (isSameTone && last.frames + note.frames <= 255)
    notes[notes.length - 1] = { ...last, frames: last.frames + note.frames };
  else notes.push(note);
}

function checkChannels(
  channels: readonly Note[][],
  source: SourceLocation,
  description: string,
  isTune: boolean,
): void {
  if (channels.length === 0)
    throwParseError(createEmptyBlockDiagnostic(source, description, GRAMMAR[isTune ? 1 : "play"].example));
  const maxNoteCount = Math.max(...channels.map((notes) => notes.length));
  if (maxNoteCount > ASSET_LIMITS.notesInChannel)
    throwParseError(
      createOverLimitDiagnostic(source, "notes and rests in a channel", maxNoteCount, ASSET_LIMITS.notesInChannel),
    );
  const [firstDuration, secondDuration = firstDuration] = channels.map((notes) =>
    notes.reduce((sum, note) => sum + note.frames, 0),
  );
  if (firstDuration !== secondDuration)
    throwParseError(createChannelLengthDiagnostic(source, firstDuration, secondDuration));
}
