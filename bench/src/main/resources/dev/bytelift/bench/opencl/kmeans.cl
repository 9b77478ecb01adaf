// Points have 16 coordinates. A tally is their sums and then a count.
#define TALLIES (CLUSTERS * 17)

#ifdef GPU

kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void label(global const float4* restrict points, global const float4* restrict centres, global int* restrict labels) {
    local float4 near[CLUSTERS * 4];
    for (int i = get_local_id(0); i < CLUSTERS * 4; i += 256) {
        near[i] = centres[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float4 point[4];
    UNROLL for (int d = 0; d < 4; d++) {
        point[d] = points[get_global_id(0) * 4 + d];
    }
    int best = 0;
    float least = FLT_MAX;
    _Pragma("unroll 8") for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        float distance = 0;
        UNROLL for (int d = 0; d < 4; d++) {
            const float4 offset = point[d] - near[cluster * 4 + d];
            distance = distance + offset.x * offset.x + offset.y * offset.y + offset.z * offset.z + offset.w * offset.w;
        }
        best = distance < least ? cluster : best;
        least = fmin(distance, least);
    }
    labels[get_global_id(0)] = best;
}

// A group takes a chunk. Coordinates are whole numbers, so integer atomics give the same sums.
kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void tally(global const float* restrict points, global const int* restrict labels, global float* restrict tallies) {
    local int sums[TALLIES];
    const int id = get_local_id(0);
    for (int i = id; i < TALLIES; i += 256) {
        sums[i] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const int first = get_group_id(0) * CHUNK;
    _Pragma("unroll 8") for (int i = id; i < CHUNK * 16; i += 256) {
        atomic_add(sums + labels[first + i / 16] * 17 + i % 16, (int) points[first * 16 + i]);
    }
    for (int i = id; i < CHUNK; i += 256) {
        atomic_inc(sums + labels[first + i] * 17 + 16);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = id; i < TALLIES; i += 256) {
        tallies[get_group_id(0) * TALLIES + i] = sums[i];
    }
}

#else

// An item takes a chunk, and measures a point against eight centres at a time.
kernel void label(global const float* restrict points, global const float* restrict centres,
                  global int* restrict labels) {
    float8 columns[16][CLUSTERS / 8];
    for (int i = 0; i < CLUSTERS * 16; i++) {
        ((float*) columns)[i % 16 * CLUSTERS + i / 16] = centres[i];
    }
    for (size_t point = get_global_id(0) * CHUNK; point < (get_global_id(0) + 1) * CHUNK; point++) {
        float8 distances[CLUSTERS / 8] = {0};
        _Pragma("unroll 4") for (int d = 0; d < 16; d++) {
            UNROLL for (int c = 0; c < CLUSTERS / 8; c++) {
                const float8 offset = points[point * 16 + d] - columns[d][c];
                distances[c] += offset * offset;
            }
        }
        float8 least = distances[0];
        UNROLL for (int c = 1; c < CLUSTERS / 8; c++) {
            least = distances[c] < least ? distances[c] : least;
        }
        least = least.s45670123 < least ? least.s45670123 : least;
        least = least.s23016745 < least ? least.s23016745 : least;
        least = least.s10325476 < least ? least.s10325476 : least;
        int8 best = CLUSTERS;
        UNROLL for (int c = CLUSTERS / 8 - 1; c >= 0; c--) {
            best = distances[c] == least ? c * 8 + CASE_NUMBERS : best;
        }
        const int4 four = min(best.lo, best.hi);
        const int2 two = min(four.lo, four.hi);
        labels[point] = min(two.x, two.y);
    }
}

kernel void tally(global const float16* restrict points, global const int* restrict labels,
                  global float* restrict tallies) {
    float16 sums[CLUSTERS] = {0};
    int counts[CLUSTERS] = {0};
    for (size_t point = get_global_id(0) * CHUNK; point < (get_global_id(0) + 1) * CHUNK; point++) {
        sums[labels[point]] += points[point];
        counts[labels[point]]++;
    }
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        vstore16(sums[cluster], 0, tallies + get_global_id(0) * TALLIES + cluster * 17);
        tallies[get_global_id(0) * TALLIES + cluster * 17 + 16] = counts[cluster];
    }
}

#endif
