#include "../target.h"

RAM uint16_t rows[12], points;
RAM uint8_t level;

enum { FULL_ROW = 1023 };
static const uint8_t POINTS[5] = {0, 4, 10, 30, 120};

ENTRY void run(void)
{
    uint8_t target = 0, source, count;
    uint16_t row;
    for (source = 0; source < 12; ++source) {
        row = rows[source];
        if (row != FULL_ROW) rows[target++] = row;
    }
    count = 12 - target;
    if (count > 4) count = 4;
    points = POINTS[count] * (uint8_t)(level + 1);
    while (target < 12) rows[target++] = 0;
}
