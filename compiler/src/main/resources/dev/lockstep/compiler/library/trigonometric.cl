// Sines, cosines and tangents. An angle is taken as a number of quarter turns, and a pair r within an
// eighth of a turn of zero.

// Adds a term to a pair, and moves the whole part of the sum to `quarters`, modulo 4.
__real T __add_quarters(T sum, T term, T *low, I *quarters) {
  T lost;
  sum = __sum(sum, mad(rint(0.25f * term), (T)-4, term), &lost);
  T rounded = __whole_plus(sum, ROUNDER);
  *quarters += as_I(rounded);
  return __sum(sum - (rounded - ROUNDER), *low + lost, low);
}

// Multiplies by 2 / pi digit by digit, as Payne and Hanek do. The first digits would only add whole
// turns, and the last ones are too small to matter even for the T nearest to a multiple of pi / 2.
__real T __huge_angle(T x, T *low, I *quarters) {
  int spare_bits = max((int)(as_I(x) >> FRACTION_BITS) - BIAS - FRACTION_BITS - 2, 0);
  int first = spare_bits * (0x10000 / 24 + 1) >> 16;
  T weight = x * POWER_OF_TWO(-24 * first), sum = 0, sum_low = 0;
  *quarters = 0;
  for (int i = 0; i < (sizeof(T) == 4 ? 5 : 9); i++) {
    weight *= 0x1p-24f;
    T product_low, product = __exact_product(weight, (T)__two_over_pi[first + i], &product_low);
    sum = __add_quarters(sum, product, &sum_low, quarters);
    sum = __add_quarters(sum, product_low, &sum_low, quarters);
  }
  return __product(sum, sum_low, (T)M_PI_2, PI_LOW / 2, low);
}

// Reduces |x|. Three parts of pi / 2 are enough for all but huge angles.
__real T __angle(T x, T *low, I *quarters) {
  T size = fabs(x), rounded = __whole_product_plus(size, (T)M_2_PI, ROUNDER), n = rounded - ROUNDER;
  T second = n * (-PI_LOW / 2), excess = fma(n, PI_LOW / 2, second);
  T r = __ordered_sum(fma(n, (T)-M_PI_2, size), second, low);
  *low -= mad(n, -BY_PRECISION(0x1.ee59dap-50f, 0x1.f1976b7ed8fbcp-110), excess);
  *quarters = as_I(rounded);
  if (size > BY_PRECISION(0x1p17f, 0x1p40)) r = __huge_angle(size, low, quarters);
  return r;
}

// Reduces pi |x|, which is exact up to the product with pi.
__real T __half_turns(T x, T *low, I *quarters) {
  T rest = mad(rint(0.5f * fabs(x)), (T)-2, fabs(x)), rounded = __whole_product_plus(rest, (T)2, ROUNDER);
  *quarters = as_I(rounded);
  return __product(mad(rounded - ROUNDER, (T)-0.5f, rest), (T)0, (T)M_PI, PI_LOW, low);
}

// Returns the sine of a reduced angle as a pair, without the sign that the second half turn gives.
__real T __sine(T r, T r_low, I quarters, T *low) {
  T z = r * r, cos_low, parabola = __nudged(-0.5f * r, r, (T)1, &cos_low);
  T sin_low = mad(r * z, __sin_fit(z), r_low * parabola);
  cos_low = mad(z * z, __cos_fit(z), mad(-r, r_low, cos_low));
  *low = quarters & 1 ? cos_low : sin_low;
  return quarters & 1 ? parabola : r;
}

__real T __signed_sine(T r, T r_low, I quarters, I sign) {
  T low, high = __sine(r, r_low, quarters, &low);
  return __flipped(high + low, quarters << BITS(T) - 2 ^ sign);
}

__real T __tangent(T r, T r_low, I quarters) {
  T top_low, top = __sine(r, r_low, quarters, &top_low);
  T bottom_low, bottom = __sine(r, r_low, quarters ^ 1, &bottom_low);
  return __flipped(__rounded_quotient(top, top_low, bottom, bottom_low), quarters << BITS(T) - 1);
}

__real T sin(T x) {
  I quarters;
  T low, r = __angle(x, &low, &quarters);
  return __signed_sine(r, low, quarters, as_I(x));
}

__real T cos(T x) {
  I quarters;
  T low, r = __angle(x, &low, &quarters);
  return __signed_sine(r, low, quarters + 1, 0);
}

__real T sincos(T x, T *cosine) {
  I quarters;
  T low, r = __angle(x, &low, &quarters);
  *cosine = __signed_sine(r, low, quarters + 1, 0);
  return __signed_sine(r, low, quarters, as_I(x));
}

__real T tan(T x) {
  I quarters;
  T low, r = __angle(x, &low, &quarters);
  return __flipped(__tangent(r, low, quarters), as_I(x));
}

// Adding zero makes a zero positive.
__real T sinpi(T x) {
  I quarters;
  T low, r = __half_turns(x, &low, &quarters);
  return __flipped(__signed_sine(r, low, quarters, 0) + 0, as_I(x));
}

__real T cospi(T x) {
  I quarters;
  T low, r = __half_turns(x, &low, &quarters);
  return __signed_sine(r, low, quarters + 1, 0) + 0;
}

// The zeros and the poles change sign with each half turn.
__real T tanpi(T x) {
  I quarters;
  T low, r = __half_turns(x, &low, &quarters), tangent = __tangent(r, low, quarters);
  T exact = __flipped((T)(quarters & 1 ? INFINITY : 0), quarters << BITS(T) - 2);
  return __flipped(r == 0 ? exact : tangent, as_I(x));
}
