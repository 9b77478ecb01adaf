// The workloads that only move memory.
kernel void saxpy(global const floats* restrict x, global const floats* restrict y, global floats* restrict z) {
    size_t i = get_global_id(0);
    z[i] = 2.5f * x[i] + y[i];
}

kernel void forth(global const floats* restrict a, global floats* restrict b) {
    b[get_global_id(0)] = a[get_global_id(0)] * 0.5f + 1;
}

kernel void back(global const floats* restrict b, global floats* restrict a) {
    a[get_global_id(0)] = b[get_global_id(0)] * 1.9f - 0.5f;
}
