/** A room of a random game, under construction. */
import { pickElement, type Random } from "../compiler/random.ts";

export type Side = "north" | "east" | "south" | "west";

export interface TilePosition {
  readonly column: number;
  readonly row: number;
}

/** The tiles that no wall is drawn on. Those of columns 24 and 27 are east of the partition. */
const OBJECT_TILES = [4, 8, 17, 24, 27].flatMap((column) => [2, 5, 8].map((row) => ({ column, row })));

/** The column of the wall that can divide a room. */
export const PARTITION_COLUMN = 21;

/** A room with 4 enemies holds one fewer. */
const MAX_OBJECT_COUNT = 3;

export class RoomDraft {
  readonly name: string;
  /** In the order of creation. The hero reaches a room through rooms with lower indexes. */
  readonly index: number;
  readonly gridPosition: TilePosition;
  /** The statements below the tile map. */
  readonly lines: string[] = [];
  /** Arguments of the `enemies` statement. */
  readonly enemies: string[] = [];
  readonly enemyClauses: string[] = [];
  objectCount = 0;
  hasScript = false;
  private readonly random: Random;
  private readonly freeTiles = [...OBJECT_TILES];
  private readonly cells = Array.from({ length: 11 }, (_, row) => [
    ...(row % 10 === 0 ? "#".repeat(32) : `##${".".repeat(28)}##`),
  ]);

  constructor(random: Random, index: number, gridPosition: TilePosition) {
    this.random = random;
    this.index = index;
    this.name = `room${index}`;
    this.gridPosition = gridPosition;
  }

  get canAddObject(): boolean {
    return this.objectCount < MAX_OBJECT_COUNT - Number(this.enemies.length === 4) && this.freeTiles.length > 0;
  }

  /** `cell` is `#` or `.`. */
  fillCells(cell: string, column: number, row: number, columnCount: number, rowCount: number): void {
    for (const cells of this.cells.slice(row, row + rowCount)) cells.fill(cell, column, column + columnCount);
  }

  cutOpening(side: Side): void {
    if (side === "north" || side === "south") this.fillCells(".", 14, side === "north" ? 0 : 10, 4, 1);
    else this.fillCells(".", side === "west" ? 0 : 30, 4, 2, 3);
  }

  /** Returns a floor tile that nothing else is placed on. */
  reserveTile(): TilePosition {
    const tile = pickElement(this.random, this.freeTiles) ?? OBJECT_TILES[0];
    this.freeTiles.splice(this.freeTiles.indexOf(tile), 1);
    return tile;
  }

  /** Adds the statement `HEAD at POSITION CLAUSES`. */
  addObject(head: string, clauses = ""): void {
    const { column, row } = this.reserveTile();
    this.objectCount++;
    this.lines.push(`${head} at ${column},${row} ${clauses}`);
  }

  formatText(): string {
    return [
      `room ${this.name} at ${this.gridPosition.column},${this.gridPosition.row}`,
      ...this.cells.map((cells) => cells.join("")),
      ...(this.enemies.length > 0 ? [["enemies", ...this.enemies, ...this.enemyClauses].join(" ")] : []),
      ...this.lines,
    ].join("\n");
  }
}
