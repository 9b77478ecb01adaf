kernel void negate(global int* values) {
    int index = get_global_id(1) * get_global_size(0) + get_global_id(0);
    values[index] = -values[index];
}
