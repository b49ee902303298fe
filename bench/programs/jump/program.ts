// One tick of a platform hero: running with friction, a jump of variable height, and landing.
import { flag, int, ram, u8 } from "toady2600";

export const m = ram({
  input: u8,
  x: int(0, 152),
  y: int(0, 160 * 256),
  dx: int(-32, 32),
  dy: int(-1024, 1024),
  fraction: int(0, 15),
  isGrounded: flag,
});

const [LEFT, RIGHT, FIRE] = [1, 2, 4];
const GROUND = 160 * 256;

export function run(): void {
  let dx = m.dx;
  if (m.input & LEFT) dx = Math.max(dx - 3, -32);
  else if (m.input & RIGHT) dx = Math.min(dx + 3, 32);
  else if (dx > 0) dx--;
  else if (dx < 0) dx++;
  m.dx = dx;
  const sum = m.fraction + dx;
  m.fraction = sum & 15;
  const x = m.x + (sum >> 4);
  if (x >= 0 && x <= 152) m.x = x;
  else m.dx = 0;
  if (m.isGrounded) {
    if (!(m.input & FIRE)) return;
    m.dy = -900;
    m.isGrounded = false;
  }
  m.dy = Math.min(m.dy + (m.input & FIRE ? 40 : 90), 1024);
  const y = m.y + m.dy;
  if (y >= GROUND) {
    m.y = GROUND;
    m.isGrounded = true;
  } else m.y = Math.max(y, 0);
}
