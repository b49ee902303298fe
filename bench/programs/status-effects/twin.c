#include "../target.h"

RAM uint8_t effects, timers[8], immunities, health, speed, frame;

enum { POISON = 1, BURN = 2, REGENERATE = 4, SLOW = 8, HASTE = 16, FROZEN = 32 };

ENTRY void run(void)
{
    uint8_t active = effects & ~immunities, i, s = 4;
    int8_t change = 0;
    int16_t sum;
    for (i = 0; i < 8; ++i) {
        if (!(active & (1 << i))) continue;
        if (!timers[i]) active &= ~(1 << i);
        else --timers[i];
    }
    effects = active;
    if (!(frame & 3)) {
        if (active & POISON) change -= 1;
        if (active & BURN) change -= 3;
        if (active & REGENERATE) change += 2;
        sum = health + change;
        health = sum < 0 ? 0 : sum > 200 ? 200 : sum;
    }
    if (active & SLOW) s >>= 1;
    if (active & HASTE) s <<= 1;
    speed = active & FROZEN ? 0 : s;
}
