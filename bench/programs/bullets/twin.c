#include "../target.h"

RAM uint8_t bulletX[3], bulletY[3], isFlying[3], enemyX[5], enemyY[5], health[5], killCount;

static uint8_t isHit(uint8_t bullet, uint8_t enemy)
{
    uint8_t x = bulletX[bullet], y = bulletY[bullet];
    return x >= enemyX[enemy] && x < (uint8_t)(enemyX[enemy] + 8) && y >= enemyY[enemy] &&
           y < (uint8_t)(enemyY[enemy] + 12);
}

ENTRY void run(void)
{
    uint8_t bullet, enemy;
    for (bullet = 0; bullet < 3; ++bullet) {
        if (!isFlying[bullet]) continue;
        for (enemy = 0; enemy < 5; ++enemy) {
            if (health[enemy] && isHit(bullet, enemy)) {
                isFlying[bullet] = 0;
                if (!--health[enemy]) ++killCount;
                break;
            }
        }
    }
}
