#include "../target.h"

RAM int16_t heroX, cameraX, objectX[4];
RAM uint8_t screenX[4], column;

enum { HIDDEN = 255 };

ENTRY void run(void)
{
    int16_t target = heroX - 80, x;
    uint8_t i;
    if (target < 0) target = 0;
    if (target > 3936) target = 3936;
    cameraX += (target - cameraX) >> 3;
    column = cameraX >> 4;
    for (i = 0; i < 4; ++i) {
        x = objectX[i] - cameraX;
        screenX[i] = x >= 0 && x < 160 ? x : HIDDEN;
    }
}
