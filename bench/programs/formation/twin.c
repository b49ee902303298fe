#include "../target.h"

RAM uint8_t rows[5], x, y, isMovingRight, timer;

ENTRY void run(void)
{
    uint8_t columns = 0, rowCount = 0, width = 0, row;
    if (timer) {
        --timer;
        return;
    }
    for (row = 0; row < 5; ++row) {
        columns |= rows[row];
        if (rows[row]) ++rowCount;
    }
    if (!columns) return;
    timer = rowCount * 4 + 2;
    for (; columns; columns >>= 1) width += 12;
    if (isMovingRight ? (uint8_t)(x + width) >= 156 : x < 6) {
        isMovingRight ^= 1;
        y += 6;
        if (y > 120) y = 120;
    } else x += isMovingRight ? 2 : -2;
}
