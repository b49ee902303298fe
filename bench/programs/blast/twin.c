#include "../target.h"

RAM uint8_t blastX, blastY, x[6], y[6], health[6], hitCount;

enum { RADIUS = 24 };

ENTRY void run(void)
{
    uint8_t i, dx, dy, damage, count = 0;
    uint16_t squaredDistance;
    for (i = 0; i < 6; ++i) {
        dx = x[i] >= blastX ? x[i] - blastX : blastX - x[i];
        if (dx >= RADIUS) continue;
        dy = y[i] >= blastY ? y[i] - blastY : blastY - y[i];
        if (dy >= RADIUS) continue;
        squaredDistance = dx * dx + dy * dy;
        if (squaredDistance >= RADIUS * RADIUS) continue;
        damage = 20 - (squaredDistance >> 5);
        health[i] = health[i] > damage ? health[i] - damage : 0;
        ++count;
    }
    hitCount = count;
}
