kernel void spmv(global const int* restrict starts, global const int* restrict columns,
                 global const float* restrict values, global const float* restrict x, global float* restrict y) {
    const int row = get_global_id(0);
    const int end = starts[row + 1];
    float sum = 0;
#ifdef GPU
    // The group multiplies all entries of its rows in the order of memory. Each item then adds up its own row.
    local float products[GROUP * LONGEST_ROW];
    const int first = starts[row - get_local_id(0)];
    const int count = starts[row - get_local_id(0) + GROUP] - first;
    _Pragma("unroll 4") for (int k = get_local_id(0); k < count; k += GROUP) {
        products[k] = values[first + k] * x[columns[first + k]];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = starts[row]; k < end; k++) {
        sum += products[k - first];
    }
#else
    for (int k = starts[row]; k < end; k++) {
        sum += values[k] * x[columns[k]];
    }
#endif
    y[row] = sum;
}
