// c = a b, or c += a b with ACCUMULATE, for N by N matrices. Each element adds its products in Java's order.
#ifdef GPU

// A group of 16 by 16 items computes 128 by 128 elements. An item has four blocks of 4 by 4, 64 apart, so that
// neighbours read neighbouring vectors. The next tiles are fetched while these are multiplied.
#define TILE 128
#define DEPTH 8

kernel __attribute__((reqd_work_group_size(16, 16, 1)))
void matmul(global const float4* restrict a, global const float4* restrict b, global float4* restrict c) {
    local float4 left[2][DEPTH][TILE / 4 + 1];
    local float4 right[2][DEPTH][TILE / 4];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int id = y * 16 + x;
    const int top = get_global_id(1) / 16 * TILE;
    const int quad = get_group_id(0) * (TILE / 4);
    a += (top + id / 2) * (N / 4) + id % 2;
    b += id / 32 * (N / 4) + quad + id % 32;
    c += (top + 4 * y) * (N / 4) + quad + x;

    float4 sum[8][2];
    UNROLL for (int i = 0; i < 8; i++) {
        UNROLL for (int j = 0; j < 2; j++) {
            sum[i][j] = ACCUMULATE ? c[(i / 4 * 64 + i % 4) * (N / 4) + j * 16] : (float4) 0;
        }
    }
    float4 next_left = a[0];
    float4 next_right = b[0];
    for (int step = 0; step < N / DEPTH; step++) {
        const int side = step % 2;
        ((local float*) left[side][id % 2 * 4])[id / 2] = next_left.x;
        ((local float*) left[side][id % 2 * 4 + 1])[id / 2] = next_left.y;
        ((local float*) left[side][id % 2 * 4 + 2])[id / 2] = next_left.z;
        ((local float*) left[side][id % 2 * 4 + 3])[id / 2] = next_left.w;
        right[side][id / 32][id % 32] = next_right;
        barrier(CLK_LOCAL_MEM_FENCE);
        const int ahead = min(step + 1, N / DEPTH - 1);
        next_left = a[ahead * (DEPTH / 4)];
        next_right = b[ahead * DEPTH * (N / 4)];
        UNROLL for (int k = 0; k < DEPTH; k++) {
            const float4 upper = left[side][k][y];
            const float4 lower = left[side][k][16 + y];
            const float factors[8] = {upper.x, upper.y, upper.z, upper.w, lower.x, lower.y, lower.z, lower.w};
            UNROLL for (int j = 0; j < 2; j++) {
                const float4 columns = right[side][k][j * 16 + x];
                UNROLL for (int i = 0; i < 8; i++) {
                    sum[i][j] += factors[i] * columns;
                }
            }
        }
    }
    UNROLL for (int i = 0; i < 8; i++) {
        UNROLL for (int j = 0; j < 2; j++) {
            c[(i / 4 * 64 + i % 4) * (N / 4) + j * 16] = sum[i][j];
        }
    }
}

#else

// An item packs 16 columns of b, which then stay in the cache while it goes down a, four rows at a time.
kernel void matmul(global const float* restrict a, global const float16* restrict b, global float16* restrict c) {
    const int panel = get_global_id(0);
    float16 packed[N];
    for (int k = 0; k < N; k++) {
        packed[k] = b[k * (N / 16) + panel];
    }
    for (int top = 0; top < N; top += 4) {
        float16 sum[4];
        UNROLL for (int i = 0; i < 4; i++) {
            sum[i] = ACCUMULATE ? c[(top + i) * (N / 16) + panel] : (float16) 0;
        }
        for (long k = 0; k < N; k++) {
            UNROLL for (int i = 0; i < 4; i++) {
                sum[i] += a[(long) (top + i) * N + k] * packed[k];
            }
        }
        UNROLL for (int i = 0; i < 4; i++) {
            c[(top + i) * (N / 16) + panel] = sum[i];
        }
    }
}

#endif
