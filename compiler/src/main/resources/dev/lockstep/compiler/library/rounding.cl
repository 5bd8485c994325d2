// The float functions that are exact, or are one operation of the machine.

__real T fabs(T x) { return __builtin_abs(x); }
__real T sqrt(T x) { return __builtin_sqrt(x); }
__real T fma(T x, T y, T z) { return __builtin_fma(x, y, z); }
__real T mad(T x, T y, T z) { return __builtin_mad(x, y, z); }
__real T copysign(T x, T y) { return as_T(as_I(x) & MAX_OF(I) | as_I(y) & MIN_OF(I)); }
__real T fmin(T x, T y) { return y < x || x != x ? y : x; }
__real T fmax(T x, T y) { return x < y || x != x ? y : x; }

// From this size up every float is whole, so adding it rounds to a whole number.
#define WHOLE BY_PRECISION(0x1p23f, 0x1p52)

__real T rint(T x) {
  T size = fabs(x);
  return size < WHOLE ? copysign(size + WHOLE - WHOLE, x) : x;
}

__real T floor(T x) {
  T near = rint(x);
  return near > x ? near - 1 : near;
}

__real T ceil(T x) { return -floor(-x); }
__real T trunc(T x) { return copysign(floor(fabs(x)), x); }

__real T round(T x) {
  T low = floor(fabs(x));
  return copysign(fabs(x) - low >= 0.5f ? low + 1 : low, x);
}
