/**
 * Groups the lines of rooms/*.txt into areas and rooms. Each line keeps its source location, for diagnostics and
 * editors.
 */

import {
  addUniqueEntry,
  type Line,
  parseName,
  parseStatement,
  type Statement,
  type StatementSyntax,
  splitBlocks,
  startsWithKeyword,
} from "../../../assets/lines.ts";
import { type DiagnosticCollector, throwParseError } from "../../../diagnostics/collector.ts";
import type { SourceLocation } from "../../../diagnostics/source-location.ts";
import {
  createDuplicateDiagnostic,
  createInvalidCellDiagnostic,
  createInvalidLikeDiagnostic,
  createMisplacedStatementDiagnostic,
  createOverLimitDiagnostic,
  createRowWidthDiagnostic,
  createTileMapHeightDiagnostic,
  createWallCharacterDiagnostic,
} from "../diagnostics.ts";
import { COLUMNS, ROWS } from "../geometry.ts";
import { LIMITS } from "../limits.ts";

const UNLIMITED = Infinity;

const GRAMMAR = {
  flag: { example: "flag cellar-key", values: [1, 2] },
  area: { example: "area marsh", values: [1, 1] },
  music: { example: "music marsh", values: [1, 1] },
  points: { example: "points 6,3 24,7", values: [1, UNLIMITED] },
  colours: { example: "colours green2*3 green3*8", values: [1, UNLIMITED] },
  floor: { example: "floor green0", values: [1, 1] },
  room: { example: "room old-well at 2,1", values: [1, 1], clauses: ["at!", "like"] },
  start: { example: "start at s", values: [0, 0], clauses: ["at!"] },
  dark: { example: "dark", values: [0, 0] },
  enemies: { example: "enemies slime slime", values: [1, UNLIMITED], clauses: ["needs+", "as"] },
  exit: { example: "exit east to cliff", values: [1, 1], clauses: ["to!"] },
  script: { example: "script riddle sets bridge needs lantern", values: [1, 1], clauses: ["sets+", "needs+"] },
  item: { example: "item key at k as cellar-key", values: [1, 1], clauses: ["at!", "as", "after"] },
  switch: { example: "switch at s as bridge", values: [0, 0], clauses: ["at!", "as", "after"] },
  sign: { example: 'sign at s says "Go north."', values: [0, 0], clauses: ["at!", "says!", "sprite", "after"] },
  stairs: { example: "stairs at s to cellar", values: [0, 0], clauses: ["at!", "to!", "arrive", "after"] },
  goal: { example: "goal at g", values: [0, 0], clauses: ["at!", "sprite", "after"] },
  locked: { example: "locked at north as cellar-door", values: [0, 0], clauses: ["at+!", "as"] },
  cracked: { example: "cracked at c as hidden-cave", values: [0, 0], clauses: ["at+!", "as"] },
  door: { example: "door at all until cleared", values: [0, 0], clauses: ["at+!", "until!"] },
  terrain: { example: "terrain lava at ~", values: [0, 1], clauses: ["at+!", "needs"] },
  object: {
    example: "object chest at c holds key as cellar-key",
    values: [1, 1],
    clauses: ["at+!", "as", "holds", "says", "to", "arrive", "sprite", "facing", "after", "until"],
  },
} as const satisfies Record<string, StatementSyntax>;

/** Returns true if `name` would be read as a clause in a statement that references a room. */
export const isReservedRoomName = (name: string): boolean =>
  [GRAMMAR.room, GRAMMAR.exit, GRAMMAR.stairs].some(({ clauses }) =>
    clauses.some((clause) => clause.replace(/[+!]/g, "") === name),
  );

export type Keyword = keyof typeof GRAMMAR;
export type RoomStatement = Statement<Keyword>;

const AREA_KEYWORDS: readonly Keyword[] = ["music", "points", "colours", "floor"];
/** A room inherits these statements from its area, unless it overrides them. */
const INHERITED_KEYWORDS: readonly Keyword[] = ["colours", "floor"];
const OBJECT_KEYWORDS: readonly Keyword[] = ["item", "switch", "sign", "stairs", "goal"];
const SINGLE_USE_KEYWORDS: readonly Keyword[] = [...AREA_KEYWORDS, "start", "dark", "enemies", "script"];

export interface ParsedArea {
  readonly name: string;
  readonly source: SourceLocation;
  readonly statements: RoomStatement[];
}

export interface ParsedRoom {
  readonly name: string;
  readonly source: SourceLocation;
  readonly area: ParsedArea;
  readonly heading: RoomStatement;
  /** Empty if the room has a `like` clause. */
  readonly tileMapLines: Line[];
  readonly statements: RoomStatement[];
}

export interface ParsedRoomFiles {
  readonly flags: RoomStatement[];
  readonly areas: Map<string, ParsedArea>;
  readonly rooms: Map<string, ParsedRoom>;
}

export const findStatement = (owner: ParsedArea | ParsedRoom, keyword: Keyword): RoomStatement | undefined =>
  owner.statements.find((statement) => statement.keyword === keyword);

/**
 * Returns the stairs in room `to` on which the hero arrives from `stairs` in room `from`. Stairs between two rooms are
 * paired in order, and stairs within one room from the outside inwards.
 */
export function findReturnStairs(
  stairs: RoomStatement,
  from: Pick<ParsedRoom, "name" | "statements">,
  to: Pick<ParsedRoom, "name" | "statements">,
): RoomStatement | undefined {
  const listStairs = (a: typeof from, b: typeof from): RoomStatement[] =>
    a.statements.filter(
      ({ keyword, clauses }) => keyword === "stairs" && !clauses.arrive && clauses.to?.[0].text === b.name,
    );
  const returnStairs = to === from ? listStairs(to, to).reverse() : listStairs(to, from);
  return returnStairs[listStairs(from, to).indexOf(stairs)];
}

export function parseRoomFiles(files: readonly (readonly Line[])[], collector: DiagnosticCollector): ParsedRoomFiles {
  const parsed: ParsedRoomFiles = { flags: [], areas: new Map(), rooms: new Map() };
  const headings = files.flat().filter((line) => line.tokens[0].text === "room");
  if (headings.length > LIMITS.rooms) {
    collector.addError(
      createOverLimitDiagnostic(headings[LIMITS.rooms].source, "rooms", headings.length, LIMITS.rooms),
    );
    return parsed;
  }
  for (const lines of files) parseRoomFile(lines, parsed, collector);
  const rooms = [...parsed.rooms.values()];
  if (!collector.hasErrors) collector.mapWithRecovery(rooms, (room) => checkWallCharacters(room, rooms));
  const areas = [...parsed.areas.values()];
  if (areas.length > LIMITS.areas)
    collector.addError(createOverLimitDiagnostic(areas[LIMITS.areas].source, "areas", areas.length, LIMITS.areas));
  return parsed;
}

function parseRoomFile(file: readonly Line[], parsed: ParsedRoomFiles, collector: DiagnosticCollector): void {
  let area: ParsedArea | undefined;
  collector.mapWithRecovery(splitBlocks(file, ["area", "room"]), ({ heading: headingLine, lines }) => {
    const heading = headingLine && parseStatement(headingLine, GRAMMAR);
    let room: ParsedRoom | undefined;
    if (heading) {
      const [name, { source }] = [parseName(heading.values[0]), heading];
      if (heading.keyword === "area") {
        // An area may be continued in another file.
        area = parsed.areas.get(name) ?? { name, source, statements: [] };
        parsed.areas.set(name, area);
      } else {
        area ??= throwParseError(createMisplacedStatementDiagnostic(source, "a room", "an `area NAME` line"));
        room = { name, source, area, heading, tileMapLines: [], statements: [] };
        addUniqueEntry(parsed.rooms, name, room, `the room name ${name}`);
      }
    }
    collector.mapWithRecovery(lines, (line) => parseRoomLine(line, area, room, parsed));
    if (room) checkRoomSize(room);
  });
}

/** A line that consists mostly of `#` and `.` is treated as a tile map row, even if it is malformed. */
const isTileMapRow = (line: Line): boolean =>
  !startsWithKeyword(line, GRAMMAR) &&
  (line.text.replace(/[^#.]/g, "").length * 2 > line.text.length ||
    (line.tokens.length === 1 && line.text.length > 24));

function parseRoomLine(
  line: Line,
  area: ParsedArea | undefined,
  room: ParsedRoom | undefined,
  parsed: ParsedRoomFiles,
): void {
  const { source } = line;
  if (isTileMapRow(line)) {
    if (!room)
      throwParseError(createMisplacedStatementDiagnostic(source, "a tile map row", "a `room NAME at COLUMN,ROW` line"));
    room.tileMapLines.push(line);
    const invalidCharacter = /[^#.a-z\d~=+*]/iu.exec(line.text);
    if (invalidCharacter)
      throwParseError(
        createInvalidCellDiagnostic({ ...source, column: source.column + invalidCharacter.index }, invalidCharacter[0]),
      );
    if (line.text.length !== COLUMNS) throwParseError(createRowWidthDiagnostic(source, line.text.length, COLUMNS));
    return;
  }
  const statement = parseStatement(line, GRAMMAR);
  const { keyword } = statement;
  if (keyword === "flag") {
    parsed.flags.push(statement);
    return;
  }
  const isAreaStatement = AREA_KEYWORDS.includes(keyword) && !(room && INHERITED_KEYWORDS.includes(keyword));
  const owner = isAreaStatement ? area : room;
  if (!owner)
    throwParseError(
      createMisplacedStatementDiagnostic(
        source,
        `\`${keyword}\``,
        isAreaStatement ? "an `area NAME` line" : "a `room` line",
      ),
    );
  const previousStatement = SINGLE_USE_KEYWORDS.includes(keyword) && findStatement(owner, keyword);
  if (previousStatement)
    throwParseError(createDuplicateDiagnostic(source, `\`${keyword}\` for ${owner.name}`, previousStatement.source));
  owner.statements.push(statement);
}

function checkRoomSize({ name, source, heading, tileMapLines, statements }: ParsedRoom): void {
  const objectStatements = statements.filter(({ keyword }) => OBJECT_KEYWORDS.includes(keyword));
  if (objectStatements.length > LIMITS.objectsInRoom) {
    throwParseError(
      createOverLimitDiagnostic(
        objectStatements[LIMITS.objectsInRoom].source,
        `objects in room ${name}`,
        objectStatements.length,
        LIMITS.objectsInRoom,
      ),
    );
  }
  if (!heading.clauses.like) {
    if (tileMapLines.length !== ROWS)
      throwParseError(createTileMapHeightDiagnostic(source, name, tileMapLines.length, ROWS));
  } else if (tileMapLines.length > 0)
    throwParseError(createInvalidLikeDiagnostic(source, `room ${name} has both \`like\` and a tile map`));
}

/** An unused marker in more cells than this was meant as wall or floor. */
const MAX_UNUSED_MARKER_CELLS = 4;

/** Runs before the rooms are joined: walls that are read as floor would cause misleading errors about doorways. */
function checkWallCharacters({ name, tileMapLines, statements }: ParsedRoom, rooms: readonly ParsedRoom[]): void {
  const cells = tileMapLines.flatMap(({ text, source }) =>
    [...text.matchAll(/[^#.]/g)].map(({ 0: character, index }) => ({ character, index, source })),
  );
  for (const [marker, markerCells] of Map.groupBy(cells, ({ character }) => character.toLowerCase())) {
    if (markerCells.length <= MAX_UNUSED_MARKER_CELLS) continue;
    const copies = rooms.filter(({ heading }) => heading.clauses.like?.[0].text === name);
    const isUsed = [...statements, ...copies.flatMap((copy) => copy.statements)].some(({ clauses }) =>
      clauses.at?.some(({ text }) => text === marker),
    );
    const [{ character, index, source }] = markerCells;
    const location = { ...source, column: source.column + index };
    if (!isUsed) throwParseError(createWallCharacterDiagnostic(location, character, markerCells.length));
  }
}
