#ifdef EXACT
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define IN_DOUBLE(function, x) PASTE(convert_float, LANES)(function(PASTE(convert_double, LANES)(x)))
#define EXP(x) IN_DOUBLE(exp, x)
#define LOG(x) IN_DOUBLE(log, x)
#else
#define EXP native_exp
#define LOG native_log
#endif

static inline floats cumulative(floats d) {
    floats k = 1 / (1 + 0.2316419f * fabs(d));
    floats factor = 0.39894228f * k
            * (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302745f))));
    floats tail = EXP(-0.5f * d * d) * factor;
    return d > 0 ? 1 - tail : tail;
}

kernel void options(global const floats* restrict spots, global const floats* restrict years,
                    global floats* restrict prices) {
    size_t i = get_global_id(0);
    floats spot = spots[i];
    floats time = years[i];
    floats spread = VOLATILITY * sqrt(time);
    floats d = (LOG(spot / STRIKE) + (RATE + 0.5f * VOLATILITY * VOLATILITY) * time) / spread;
    prices[i] = spot * cumulative(d) - STRIKE * EXP(-RATE * time) * cumulative(d - spread);
}
