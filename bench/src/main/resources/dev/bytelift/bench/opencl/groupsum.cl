// The sum of each run of 256 ints.
#ifdef GPU

// Eight items share a run, and read 128 bytes of it at a time.
kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void groupsum(global const int4* restrict values, global int* restrict sums) {
    local int8 partial[32];
    const size_t id = get_global_id(0);
    int4 sum = 0;
    UNROLL for (int i = 0; i < 8; i++) {
        sum += values[id / 8 * 64 + i * 8 + id % 8];
    }
    ((local int*) partial)[get_local_id(0)] = sum.x + sum.y + sum.z + sum.w;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) < 32) {
        const int4 halves = partial[get_local_id(0)].lo + partial[get_local_id(0)].hi;
        sums[get_group_id(0) * 32 + get_local_id(0)] = halves.x + halves.y + halves.z + halves.w;
    }
}

#else

kernel void groupsum(global const int8* restrict values, global int* restrict sums) {
    int8 sum = 0;
    UNROLL for (int i = 0; i < 32; i++) {
        sum += values[get_global_id(0) * 32 + i];
    }
    const int4 halves = sum.lo + sum.hi;
    sums[get_global_id(0)] = halves.x + halves.y + halves.z + halves.w;
}

#endif
