/** A random game under construction. Each generator adds one feature to it, as text that an author could write. */
import * as publicApi from "../../../src/index.ts";
import { createHashedRandom, pickElement, pickInteger, type Random } from "../compiler/random.ts";
import type { RoomDraft } from "./room-draft.ts";

/** A place for a gate. */
export interface Passage {
  readonly room: RoomDraft;
  /** A side, or a rectangle of cells. */
  readonly position: string;
  /** The rooms up to this index are reachable without the passage. */
  readonly lastRoomBefore: number;
}

export interface FeatureGenerator {
  readonly name: string;
  /** The percentage of games that have the feature. */
  readonly percentage: number;
  /** The codes of the diagnostics with which a build may rightly reject its output. Any other is a failure. */
  readonly permittedErrors?: readonly string[];
  addFeature(game: GameDraft): void;
}

/** Returns source text. It is called for each use, and may add what that text needs to the game. */
export type Fragment = () => string;

export class GameDraft {
  readonly random: Random;
  readonly rooms: RoomDraft[] = [];
  /** The passages that have no gate yet. */
  readonly passages: Passage[] = [];
  /** Top-level statements of game.ts. */
  readonly declarations: string[] = [];
  /** The source text of each option of `defineGame` that `addEntry` and `addElement` do not build. */
  readonly options: Record<string, string> = { title: '"Fuzz"', health: "24" };
  /** Statements for an enemy's script, in which `self` is defined. Each ends with a `yield`. */
  readonly enemyActions: Fragment[] = [];
  /** Statements for a room script. */
  readonly roomActions: Fragment[] = [];
  /** Boolean expressions for any script, which the hero can make true from `room` onwards. */
  readonly conditions: ((room: RoomDraft) => string)[] = [];
  readonly sprites = new Map<string, string>();
  private readonly flags: string[] = [];
  private readonly records = new Map<string, Map<string, string>>([["enemies", new Map()]]);
  private readonly lists = new Map<string, string[]>();
  private nameCount = 0;

  constructor(seed: number) {
    this.random = createHashedRandom(seed);
  }

  rollPercentage(percentage: number): boolean {
    return this.random(100) < percentage;
  }

  pickElement<T>(choices: readonly T[]): T {
    return pickElement(this.random, choices);
  }

  pickInteger(min: number, max: number): number {
    return pickInteger(this.random, min, max);
  }

  createName(prefix: string): string {
    return `${prefix}${this.nameCount++}`;
  }

  addFlag(): string {
    this.flags.push(this.createName("flag"));
    return this.flags[this.flags.length - 1];
  }

  /** Returns `name`. `header` follows the name on the `sprite` line. */
  addSprite(name: string, { rowCount = 8, header = "", frameCount = 1 } = {}): string {
    const formatFrame = (): string =>
      (this.random(256) | 0x18).toString(2).padStart(8, "0").replaceAll("0", ".").replaceAll("1", "#");
    const formatRow = (): string => `${Array.from({ length: frameCount }, formatFrame).join(" ")} green5`;
    this.sprites.getOrInsertComputed(name, () =>
      [`sprite ${name} ${header}`, ...Array.from({ length: rowCount }, formatRow)].join("\n"),
    );
    return name;
  }

  /** Adds `name: source` to an option of `defineGame` such as `items`, and returns `name`. */
  addEntry(option: string, name: string, source: string): string {
    this.records.getOrInsert(option, new Map()).set(name, source);
    return name;
  }

  listEntryNames(option: string): string[] {
    return [...(this.records.get(option)?.keys() ?? [])];
  }

  /** Appends a string to an option of `defineGame` such as `drops`. */
  addElement(option: string, element: string): void {
    this.lists.getOrInsert(option, []).push(element);
  }

  /** Removes a random passage from `passages`, and returns it. */
  takePassage(): Passage | undefined {
    return this.passages.splice(this.random(Math.max(this.passages.length, 1)), 1)[0];
  }

  /**
   * Returns a room that can hold another object, with an index up to `maxIndex`. One result in 12 ignores `maxIndex`,
   * so that the winnability proof also meets games that it must reject.
   */
  pickRoom(maxIndex = Infinity): RoomDraft | undefined {
    const limit = this.random(12) === 0 ? Infinity : maxIndex;
    const rooms = this.rooms.filter(({ index, canAddObject }) => index <= limit && canAddObject);
    return rooms.length > 0 ? this.pickElement(rooms) : undefined;
  }

  /** Makes the item `name` a pickup in a room up to `maxIndex`, or else an initial item. */
  placeItem(name: string, maxIndex = Infinity): void {
    const room = this.rollPercentage(80) && this.pickRoom(maxIndex);
    if (room) room.addObject(`item ${name}`, `as ${this.addFlag()}`);
    else this.addElement("startsWith", name);
  }

  /** Adds a gate at a random passage. `createStatement` returns the text around the position, or undefined for none. */
  addGate(createStatement: (passage: Passage) => readonly [head: string, clauses: string] | undefined): void {
    const passage = this.takePassage();
    const statement = passage && createStatement(passage);
    if (statement) passage.room.lines.push(`${statement[0]} at ${passage.position} ${statement[1]}`);
  }

  /** Returns the text of each file, by path. */
  formatFiles(): Record<string, string> {
    const options = [
      ...Object.entries(this.options).map(([option, source]) => `${option}: ${source}`),
      ...Array.from(this.lists, ([option, elements]) => `${option}: ${JSON.stringify(elements)}`),
      ...Array.from(this.records, ([option, entries]) =>
        [`${option}: {`, ...Array.from(entries, ([name, source]) => `    "${name}": ${source},`), "  }"].join("\n"),
      ),
    ];
    const definition = `export default defineGame({\n${options.map((option) => `  ${option},\n`).join("")}});\n`;
    const code = [...this.declarations, definition].join("\n");
    const importedNames = Object.keys(publicApi).filter((name) => new RegExp(`\\b${name}\\b`).test(code));
    const flagLines = this.flags.map((name) => `flag ${name}`);
    return {
      "game.ts": `import { ${importedNames.join(", ")} } from "toady2600";\n${code}`,
      "rooms/world.txt": [...flagLines, "area main", ...this.rooms.map((room) => room.formatText()), ""].join("\n"),
      "sprites/sprites.txt": [...this.sprites.values(), ""].join("\n"),
    };
  }
}
