#include "../target.h"

RAM uint8_t input, x, fraction, isGrounded;
RAM int8_t dx;
RAM uint16_t y;
RAM int16_t dy;

enum { LEFT = 1, RIGHT = 2, FIRE = 4 };
#define GROUND 40960u

ENTRY void run(void)
{
    int8_t d = dx, sum;
    uint8_t nextX;
    uint16_t nextY;
    if (input & LEFT) {
        d -= 3;
        if (d < -32) d = -32;
    } else if (input & RIGHT) {
        d += 3;
        if (d > 32) d = 32;
    } else if (d > 0) --d;
    else if (d < 0) ++d;
    dx = d;
    sum = fraction + d;
    fraction = sum & 15;
    nextX = x + (sum >> 4);
    if (nextX <= 152) x = nextX;
    else dx = 0;
    if (isGrounded) {
        if (!(input & FIRE)) return;
        dy = -900;
        isGrounded = 0;
    }
    dy += input & FIRE ? 40 : 90;
    if (dy > 1024) dy = 1024;
    nextY = y + dy;
    if (nextY >= 0xf000u) y = 0;
    else if (nextY >= GROUND) {
        y = GROUND;
        isGrounded = 1;
    } else y = nextY;
}
