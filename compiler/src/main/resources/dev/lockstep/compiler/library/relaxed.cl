// OpenCL lets these be less accurate. Here they are the full functions.

#define RELAXED(native_name, half_name, parameters, value) \
  __real T native_name parameters { return value; } \
  __real T half_name parameters { return value; }

RELAXED(native_cos, half_cos, (T x),
        cos(x))
RELAXED(native_exp, half_exp, (T x),
        exp(x))
RELAXED(native_exp2, half_exp2, (T x),
        exp2(x))
RELAXED(native_exp10, half_exp10, (T x),
        exp10(x))
RELAXED(native_log, half_log, (T x),
        log(x))
RELAXED(native_log2, half_log2, (T x),
        log2(x))
RELAXED(native_log10, half_log10, (T x),
        log10(x))
RELAXED(native_rsqrt, half_rsqrt, (T x),
        rsqrt(x))
RELAXED(native_sin, half_sin, (T x),
        sin(x))
RELAXED(native_tan, half_tan, (T x),
        tan(x))
RELAXED(native_powr, half_powr, (T x, T y),
        powr(x, y))
RELAXED(native_sqrt, half_sqrt, (T x), __builtin_sqrt(x))
RELAXED(native_recip, half_recip, (T x), 1 / x)
RELAXED(native_divide, half_divide, (T x, T y), x / y)
