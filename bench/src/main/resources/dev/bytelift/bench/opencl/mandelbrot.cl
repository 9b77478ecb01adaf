// An item follows CHAINS neighbouring cases, and asks only every few steps whether any is still inside.
#define BURST 4

kernel void mandelbrot(global real* restrict image) {
    int first = get_global_id(0) * CHAINS;
    int row = get_global_id(1);
    float imaginary = row * 3.0f / SIDE - 1.5f;
    real start[CHAINS], x[CHAINS], y[CHAINS];
    whole steps[CHAINS], inside[CHAINS];
    UNROLL for (int c = 0; c < CHAINS; c++) {
        start[c] = to_real((first + c) * CASES + CASE_NUMBERS) * 3.0f / SIDE - 2;
        x[c] = y[c] = 0;
        steps[c] = 0;
        inside[c] = x[c] == 0;
    }
    for (int step = 0; step < STEPS; step += BURST) {
        UNROLL for (int repeat = 0; repeat < BURST; repeat++) {
            UNROLL for (int c = 0; c < CHAINS; c++) {
                real xx = x[c] * x[c];
                real yy = y[c] * y[c];
                inside[c] &= xx + yy < 4;
                steps[c] += inside[c];
                y[c] = 2 * x[c] * y[c] + imaginary;
                x[c] = xx - yy + start[c];
            }
        }
        whole going = 0;
        UNROLL for (int c = 0; c < CHAINS; c++) {
            going |= inside[c];
        }
        if (!ANY(going)) {
            break;
        }
    }
    // Truth is 1 in a scalar and -1 in a vector.
    UNROLL for (int c = 0; c < CHAINS; c++) {
        image[row * (SIDE / CASES) + first + c] = fabs(to_real(steps[c]));
    }
}
