/** A seeded pseudorandom byte generator. Its state is a field, so that a snapshot restores it. */
export class RandomBytes {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x9e3779b1);
  }

  nextByte(): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) | 0;
    return this.state >>> 24;
  }
}
