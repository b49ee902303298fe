#include "../target.h"

RAM uint8_t x[6], y[6], life[6], colour[6], emitterX, emitterY, noise;
RAM int8_t dx[6], dy[6];

ENTRY void run(void)
{
    uint8_t hasEmitted = 0, i;
    for (i = 0; i < 6; ++i) {
        if (life[i]) {
            --life[i];
            x[i] += dx[i];
            y[i] += dy[i] >> 2;
            if (dy[i] < 15) ++dy[i];
            colour[i] = 0x20 | (life[i] >> 1);
        } else if (!hasEmitted) {
            hasEmitted = 1;
            x[i] = emitterX;
            y[i] = emitterY;
            dx[i] = (noise & 7) - 4;
            dy[i] = -16;
            life[i] = 16 + (noise >> 4);
        }
    }
}
