// The integer functions.

__integer U abs(T x) { return x < 0 ? -x : x; }
__integer U abs_diff(T x, T y) { return x < y ? (U)y - (U)x : (U)x - (U)y; }
__integer T min(T x, T y) { return y < x ? y : x; }
__integer T max(T x, T y) { return x < y ? y : x; }
__integer T hadd(T x, T y) { return (x >> 1) + (y >> 1) + (x & y & 1); }
__integer T rhadd(T x, T y) { return (x >> 1) + (y >> 1) + ((x | y) & 1); }
__integer T popcount(T x) { return __builtin_popcount(+(U)x); }
__integer T clz(T x) { return __builtin_clz(+(U)x) - (BITS(+x) - BITS(T)); }
__integer T mul24(T x, T y) { return x * y; }
__integer T mad24(T x, T y, T z) { return x * y + z; }
__integer T mad_hi(T x, T y, T z) { return mul_hi(x, y) + z; }
__integer W upsample(T high, U low) { return (W)high << BITS(T) | (W)low; }

__integer T rotate(T x, T count) {
  int by = count & (BITS(T) - 1);
  return (U)x << by | (U)x >> (-by & (BITS(T) - 1));
}

__integer T add_sat(T x, T y) {
  T sum = x + y;
  if (!IS_SIGNED(T)) return sum < x ? MAX_OF(T) : sum;
  return ((sum ^ x) & (sum ^ y)) >= 0 ? sum : x < 0 ? MIN_OF(T) : MAX_OF(T);
}

__integer T sub_sat(T x, T y) {
  T difference = x - y;
  if (!IS_SIGNED(T)) return x < y ? 0 : difference;
  return ((x ^ y) & (difference ^ x)) >= 0 ? difference : x < 0 ? MIN_OF(T) : MAX_OF(T);
}

__integer T mul_hi(T x, T y) {
  if (BITS(T) < 64) return (W)x * y >> BITS(T);
  ulong x0 = (uint)x, x1 = (ulong)x >> 32, y0 = (uint)y, y1 = (ulong)y >> 32;
  ulong middle = x1 * y0 + (x0 * y0 >> 32);
  ulong high = x1 * y1 + (middle >> 32) + (x0 * y1 + (uint)middle >> 32);
  return high - (x < 0 ? y : 0) - (y < 0 ? x : 0);
}

__integer T mad_sat(T x, T y, T z) {
  T low = x * y + z;
  T high = mul_hi(x, y) + ((U)low < (U)z) - (z < 0);
  return high == (T)-(low < 0) ? low : high < 0 ? MIN_OF(T) : MAX_OF(T);
}
