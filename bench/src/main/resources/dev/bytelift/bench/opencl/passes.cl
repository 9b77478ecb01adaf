// One launch runs DEPTH passes, an even number. Each tile carries a margin on both sides, which goes bad by one cell a
// pass, so tiles need not meet in between. The second half of an array receives the last pass but one.
#define MARGIN 256
#define SPAN (TILE + 2 * MARGIN)

#ifdef GPU

// An item keeps four cells in registers and trades only its outer two.
kernel __attribute__((reqd_work_group_size(SPAN / 4, 1, 1)))
void passes(global const float4* restrict from, global float4* restrict to) {
    local float2 ends[2][SPAN / 4];
    const int id = get_local_id(0);
    const int at = get_group_id(0) * (TILE / 4) - MARGIN / 4 + id;
    float4 cells = from[clamp(at, 0, N / 4 - 1)];
    float4 before = cells;
    for (int pass = 0; pass < DEPTH; pass++) {
        ends[pass % 2][id] = cells.xw;
        barrier(CLK_LOCAL_MEM_FENCE);
        const float left = at == 0 ? cells.x : ends[pass % 2][max(id - 1, 0)].y;
        const float right = at == N / 4 - 1 ? cells.w : ends[pass % 2][min(id + 1, SPAN / 4 - 1)].x;
        before = cells;
        cells = 0.25f * (float4)(left, cells.xyz) + 0.5f * cells + 0.25f * (float4)(cells.yzw, right);
    }
    if (id >= MARGIN / 4 && id < (MARGIN + TILE) / 4) {
        to[at] = cells;
        to[N / 4 + at] = before;
    }
}

#else

kernel void passes(global const float* restrict from, global float* restrict to) {
    const int origin = get_global_id(0) * TILE - MARGIN;
    float rods[2][SPAN] __attribute__((aligned(32)));
    for (int i = 0; i < SPAN; i++) {
        rods[0][i] = rods[1][i] = from[clamp(origin + i, 0, N - 1)];
    }
    for (int pass = 0; pass < DEPTH; pass++) {
        const float* rod = rods[pass % 2];
        float* next = rods[1 - pass % 2];
        const long skipped = (MARGIN - DEPTH + pass + 1) / 8 * 8;
        for (long i = max(skipped, 1L); i < SPAN - max(skipped, 8L); i += 8) {
            vstore8(0.25f * vload8(0, rod + i - 1) + 0.5f * vload8(0, rod + i) + 0.25f * vload8(0, rod + i + 1), 0,
                    next + i);
        }
        if (origin < 0) {
            next[MARGIN - 1] = next[MARGIN];
        }
        if (origin + SPAN > N) {
            next[MARGIN + TILE] = next[MARGIN + TILE - 1];
        }
    }
    for (int i = MARGIN; i < MARGIN + TILE; i++) {
        to[origin + i] = rods[0][i];
        to[N + origin + i] = rods[1][i];
    }
}

#endif
