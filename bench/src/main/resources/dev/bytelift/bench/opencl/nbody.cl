static inline real inverse_root(real x) {
#if defined(NVIDIA) && defined(GPU)
    float estimate;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(x));
#ifdef EXACT
    // The softening keeps x far from zero and infinity, where one Newton step each is enough to round correctly.
    float root = x * estimate;
    root = fma(fma(-root, root, x), 0.5f * estimate, root);
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(root));
    estimate = fma(fma(-root, estimate, 1.0f), estimate, estimate);
#endif
    return estimate;
#elif defined(EXACT)
    return 1 / sqrt(x);
#else
    return native_rsqrt(x);
#endif
}

#define ATTRACT(other)                                                         \
    UNROLL for (int c = 0; c < CHAINS; c++) {                                  \
        real dx = (other).x - px[c];                                           \
        real dy = (other).y - py[c];                                           \
        real dz = (other).z - pz[c];                                           \
        real inverse = inverse_root(dx * dx + dy * dy + dz * dz + SOFTENING);  \
        real pull = (other).w * inverse * inverse * inverse;                   \
        ax[c] += dx * pull;                                                    \
        ay[c] += dy * pull;                                                    \
        az[c] += dz * pull;                                                    \
    }

kernel void nbody(global const float* restrict x, global const float* restrict y, global const float* restrict z,
                  global const float* restrict mass, global float* restrict accelerations) {
    int first = get_global_id(0) * CHAINS;
    real px[CHAINS], py[CHAINS], pz[CHAINS], ax[CHAINS], ay[CHAINS], az[CHAINS];
    UNROLL for (int c = 0; c < CHAINS; c++) {
        px[c] = ((global const real*) x)[first + c];
        py[c] = ((global const real*) y)[first + c];
        pz[c] = ((global const real*) z)[first + c];
        ax[c] = ay[c] = az[c] = 0;
    }
#ifdef GPU
    local float4 tile[GROUP];
    for (int base = 0; base < COUNT; base += GROUP) {
        int mine = base + get_local_id(0);
        tile[get_local_id(0)] = (float4)(x[mine], y[mine], z[mine], mass[mine]);
        barrier(CLK_LOCAL_MEM_FENCE);
        _Pragma("unroll 16") for (int j = 0; j < GROUP; j++) {
            float4 other = tile[j];
            ATTRACT(other)
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#else
    for (int j = 0; j < COUNT; j++) {
        float4 other = (float4)(x[j], y[j], z[j], mass[j]);
        ATTRACT(other)
    }
#endif
    UNROLL for (int c = 0; c < CHAINS; c++) {
        real sums[3] = {ax[c], ay[c], az[c]};
        UNROLL for (int i = 0; i < 3 * CASES; i++) {
            accelerations[(first + c) * 3 * CASES + i] = ((float*) sums)[i % 3 * CASES + i / 3];
        }
    }
}
