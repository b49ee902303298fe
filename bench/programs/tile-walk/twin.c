#include "../target.h"

RAM uint8_t tiles[48], x, y, tileBelow;
RAM int8_t dx, dy;

enum { WALL = 3 };

static uint8_t getTile(uint8_t px, uint8_t py)
{
    return tiles[(uint8_t)((py >> 4) * 8 + (px >> 4))];
}

ENTRY void run(void)
{
    uint8_t next, edge;
    if (dx) {
        next = x + dx;
        edge = dx > 0 ? next + 7 : next;
        if (next >= 1 && next <= 119 && getTile(edge, y) != WALL && getTile(edge, y + 7) != WALL) x = next;
    }
    if (dy) {
        next = y + dy;
        edge = dy > 0 ? next + 7 : next;
        if (next >= 1 && next <= 87 && getTile(x, edge) != WALL && getTile(x + 7, edge) != WALL) y = next;
    }
    tileBelow = getTile(x + 4, y + 4);
}
