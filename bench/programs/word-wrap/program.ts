// Copies the words of a message that fit on a line of twelve characters, and centres them.
import { array, int, ram } from "toady2600";

export const m = ram({
  message: array(32, int(0, 26)),
  start: int(0, 19),
  line: array(12, int(0, 26)),
  length: int(0, 12),
});

const WIDTH = 12;
const SPACE = 0;

export function run(): void {
  let length = WIDTH;
  while (length > 0 && m.message[m.start + length] !== SPACE) length--;
  if (length === 0) length = WIDTH;
  m.length = length;
  for (let i = 0; i < WIDTH; i++) m.line[i] = SPACE;
  const margin = (WIDTH - length) >> 1;
  for (let i = 0; i < length; i++) m.line[margin + i] = m.message[m.start + i];
}
