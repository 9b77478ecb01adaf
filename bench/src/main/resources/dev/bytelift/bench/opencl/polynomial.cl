// An item keeps CHAINS independent vectors going, to hide the latency of each step.
kernel void polynomial(global const floats* restrict x, global floats* restrict results) {
    size_t first = get_global_id(0) * CHAINS;
    floats value[CHAINS];
    floats sum[CHAINS];
    UNROLL for (int c = 0; c < CHAINS; c++) {
        value[c] = x[first + c];
        sum[c] = 0;
    }
    for (int step = 0; step < STEPS; step++) {
        UNROLL for (int c = 0; c < CHAINS; c++) {
            sum[c] = sum[c] * value[c] + 0.5f;
        }
    }
    UNROLL for (int c = 0; c < CHAINS; c++) {
        results[first + c] = sum[c];
    }
}
