// The inverse trigonometric functions. Each is a number of eighth turns, plus or minus the arc of a
// number up to 1/2. They are found as pairs, so that the forms divided by pi round only once.

__real T __plus_eighths(T eighths, T arc, T arc_low, T *low) {
  T sum = __stepped(eighths, (T)M_PI_4, arc, low);
  *low += mad(eighths, PI_LOW / 4, arc_low);
  return sum;
}

// Returns eighths pi / 4 + sign asin x, for a positive x. Above 1/2,
// asin x = pi / 2 - 2 asin sqrt((1 - x) / 2).
__real T __arcsine(T eighths, T sign, T x, T *low) {
  bool far = x > 0.5f;
  T z = far ? mad(x, (T)-0.5f, (T)0.5f) : x * x, root_low, root = __root(z, (T)0, &root_low);
  T s = far ? root : x, tail = mad(s * z, __asin_fit(z), far ? root_low : 0);
  T times = far ? -2 * sign : sign;
  return __plus_eighths(far ? eighths - times : eighths, times * s, times * tail, low);
}

__real T __arccosine(T x, T *low) {
  return __arcsine((T)2, -copysign((T)1, x), fabs(x), low);
}

// Returns the angle of the point (x, y), or of (-x, y) if it is `behind`. Both are positive and far
// from overflow. Above 1/2, atan q = pi / 4 + atan((q - 1) / (q + 1)).
__real T __arctangent(T y, T x, bool behind, T *low) {
  bool steep = y > x;
  T top = steep ? x : y, bottom = steep ? y : x, shift = top + top > bottom ? 1 : 0;
  T sum_low, sum = __nudged(shift, top, bottom, &sum_low);
  T sign = steep != behind ? -1 : 1;
  T q_low, q = __quotient(sign * mad(-shift, bottom, top), (T)-0.0f, sum, sum_low, &q_low);
  T z = q * q, tail = mad(q * z, __atan_fit(z), mad(-z, q_low, q_low));
  return __plus_eighths(mad(sign, shift, (T)(steep ? 2 : behind ? 4 : 0)), q, tail, low);
}

__real T __slope_angle(T x, T *low) {
  return __arctangent(min(fabs(x), (T)0x1p60f), (T)1, false, low);
}

__real T __point_angle(T y, T x, T *low) {
  T height = fabs(y), width = fabs(x), longer = max(height, width);
  T scale = longer < 0x1p60f ? 0x1p60f : 0x1p-4f;
  // At infinity only the direction counts, and the origin lies along the x axis.
  T up = height == INFINITY ? 1 : height * (longer == INFINITY ? 0 : scale);
  T along = width == INFINITY ? 1 : width * (longer == INFINITY ? 0 : scale);
  return __arctangent(up, up + along == 0 ? 1 : along, signbit(x), low);
}

#define ARC(radians, half_turns, parameters, pair, sign) \
  __real T radians parameters { \
    T low, high = pair; \
    return copysign(high + low, sign); \
  } \
  __real T half_turns parameters { \
    T low, high = pair; \
    return copysign(__rounded_product(high, low, (T)M_1_PI, LOW(M_1_PI, -0x1.6b01ec5417056p-56)), sign); \
  }

ARC(asin, asinpi, (T x), __arcsine((T)0, (T)1, __builtin_abs(x), &low), x)
ARC(acos, acospi, (T x), __arccosine(x, &low), (T)1)
ARC(atan, atanpi, (T x), __slope_angle(x, &low), x)
ARC(atan2, atan2pi, (T y, T x), __point_angle(y, x, &low), y)
