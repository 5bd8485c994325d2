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

// Whether the target's sums drop what they cannot hold. Constant folding answers this.
__real bool __truncates(T whole) { return whole + 0.75f == whole; }

// Adds the whole number nearest to x to a number so large that the sum has no fraction.
__real T __whole_plus(T x, T large) { return (__truncates(large) ? x + 0.5f : x) + large; }

__real T __whole_product_plus(T x, T y, T large) {
  return __truncates(large) ? mad(x, y, (T)0.5f) + large : mad(x, y, large);
}

// Rounds to a whole number in the way of the target's sums.
__real T __whole(T x) {
  T size = fabs(x);
  return size < WHOLE ? copysign(size + WHOLE - WHOLE, x) : x;
}

__real T rint(T x) {
  if (!__truncates(WHOLE)) return __whole(x);
  T size = fabs(x), sum = size + WHOLE, low = sum - WHOLE;
  // Just below a half is enough to leave an odd number.
  bool rises = size - low > as_T(as_I((T)0.5f) - (as_I(sum) & 1));
  return size < WHOLE ? copysign(rises ? low + 1 : low, x) : x;
}

__real T floor(T x) {
  T near = __whole(x);
  return near > x ? near - 1 : near;
}

__real T ceil(T x) { return -floor(-x); }
__real T trunc(T x) { return copysign(floor(fabs(x)), x); }

__real T round(T x) {
  T low = floor(fabs(x));
  return copysign(fabs(x) - low >= 0.5f ? low + 1 : low, x);
}
