#include "../target.h"

RAM uint8_t walls[8], fromX, fromY, toX, toY, isVisible;

ENTRY void run(void)
{
    uint8_t x = fromX, y = fromY, remaining;
    int8_t dx = x < toX ? toX - x : x - toX, dy = y < toY ? toY - y : y - toY;
    int8_t stepX = x < toX ? 1 : -1, stepY = y < toY ? 1 : -1;
    int8_t error = dx - dy, doubled;
    isVisible = 0;
    for (remaining = dx > dy ? dx : dy; remaining; --remaining) {
        doubled = error * 2;
        if (doubled > (int8_t)-dy) {
            error -= dy;
            x += stepX;
        }
        if (doubled < dx) {
            error += dx;
            y += stepY;
        }
        if (walls[y] & (128 >> x)) return;
    }
    isVisible = 1;
}
