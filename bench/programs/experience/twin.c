#include "../target.h"

RAM uint16_t reward, experience[3], health[3];
RAM uint8_t level[3], isAlive[3];

static const uint16_t THRESHOLDS[7] = {100, 250, 600, 1200, 2400, 4500, 8000};

ENTRY void run(void)
{
    uint8_t i;
    uint16_t total, sum;
    for (i = 0; i < 3; ++i) {
        total = experience[i] + (isAlive[i] ? reward : reward >> 2);
        if (total > 9999) total = 9999;
        experience[i] = total;
        while (level[i] < 7 && total >= THRESHOLDS[level[i]]) {
            ++level[i];
            sum = health[i] + (uint8_t)(level[i] * 12);
            health[i] = sum > 999 ? 999 : sum;
        }
    }
}
