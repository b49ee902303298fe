#include "../target.h"

RAM uint8_t state[2], timer[2], input[2], x[2], health[2];

enum { IDLE, WALK, ATTACK, BLOCK, STUN };
enum { LEFT = 1, RIGHT = 2, DOWN = 4, FIRE = 8 };

static void setState(uint8_t i, uint8_t next, uint8_t ticks)
{
    state[i] = next;
    timer[i] = ticks;
}

ENTRY void run(void)
{
    uint8_t i, buttons, opponent;
    for (i = 0; i < 2; ++i) {
        buttons = input[i];
        if (timer[i]) --timer[i];
        switch (state[i]) {
        case IDLE:
            if (buttons & FIRE) setState(i, ATTACK, 12);
            else if (buttons & DOWN) setState(i, BLOCK, 0);
            else if (buttons & (LEFT | RIGHT)) setState(i, WALK, 0);
            break;
        case WALK:
            if ((buttons & LEFT) && x[i] > 8) --x[i];
            else if ((buttons & RIGHT) && x[i] < 150) ++x[i];
            else setState(i, IDLE, 0);
            break;
        case ATTACK:
            opponent = i ^ 1;
            if (!timer[i]) setState(i, IDLE, 0);
            else if (timer[i] == 2 && (uint8_t)(x[0] - x[1] + 15) < 31 && state[opponent] != BLOCK) {
                health[opponent] = health[opponent] > 7 ? health[opponent] - 7 : 0;
                setState(opponent, STUN, 20);
            }
            break;
        case BLOCK:
            if (!(buttons & DOWN)) setState(i, IDLE, 0);
            break;
        default:
            if (!timer[i]) setState(i, IDLE, 0);
        }
    }
}
