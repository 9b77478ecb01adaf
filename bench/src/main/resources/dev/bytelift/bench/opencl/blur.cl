#define RADIUS 3

// The seven vectors from three to the left of m to three to its right.
#ifdef GPU
#define LAST s3
#define WINDOW(l, m, r) {(float4)(l.s123, m.s0), (float4)(l.s23, m.s01), (float4)(l.s3, m.s012), m, \
                         (float4)(m.s123, r.s0), (float4)(m.s23, r.s01), (float4)(m.s3, r.s012)}
#else
#define LAST s7
#define WINDOW(l, m, r) {(float8)(l.s567, m.lo, m.s4), (float8)(l.s67, m.lo, m.s45), (float8)(l.s7, m.lo, m.s456), m, \
                         (float8)(m.s123, m.hi, r.s0), (float8)(m.s23, m.hi, r.s01), (float8)(m.s3, m.hi, r.s012)}
#endif

// An item computes one vector in each of ROWS rows, reading each row of the image once.
kernel void blur(global const floats* restrict image, global floats* restrict results) {
    const int across = SIDE / LANES;
    const int x = get_global_id(0);
    const int top = get_global_id(1) * ROWS;
    floats sum[ROWS];
    UNROLL for (int i = 0; i < ROWS; i++) {
        sum[i] = 0;
    }
    UNROLL for (int dy = -RADIUS; dy < ROWS + RADIUS; dy++) {
        global const floats* row = image + clamp(top + dy, 0, SIDE - 1) * across;
        const floats left = x > 0 ? row[x - 1] : (floats) row[x].s0;
        const floats middle = row[x];
        const floats right = x < across - 1 ? row[x + 1] : (floats) row[x].LAST;
        const floats window[] = WINDOW(left, middle, right);
        UNROLL for (int dx = 0; dx <= 2 * RADIUS; dx++) {
            UNROLL for (int i = 0; i < ROWS; i++) {
                if (dy >= i - RADIUS && dy <= i + RADIUS) {
                    sum[i] += window[dx];
                }
            }
        }
    }
    UNROLL for (int i = 0; i < ROWS; i++) {
        results[(top + i) * across + x] = sum[i] / ((2 * RADIUS + 1) * (2 * RADIUS + 1));
    }
}
