#include "../target.h"

RAM uint8_t column, row, targetColumn, targetRow, exits, direction;

static const int8_t DX[4] = {0, -1, 0, 1};
static const int8_t DY[4] = {-1, 0, 1, 0};

ENTRY void run(void)
{
    uint8_t backwards = direction ^ 2, best = 255, choice = backwards, d, distance;
    int8_t dx, dy;
    for (d = 0; d < 4; ++d) {
        if (d == backwards || !(exits & (1 << d))) continue;
        dx = column + DX[d] - targetColumn;
        if (dx < 0) dx = -dx;
        dy = row + DY[d] - targetRow;
        if (dy < 0) dy = -dy;
        distance = dx + dy;
        if (distance < best) {
            best = distance;
            choice = d;
        }
    }
    direction = choice;
}
