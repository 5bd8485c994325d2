// Exponentials and hyperbolic functions. Each writes its argument as n log 2 + r, with n whole and r
// small, takes a polynomial of r, and multiplies by 2^n.

// Returns x 2^n for a normal 2^n. Here and below, `rounded` is n + BIASED.
__real T __shifted(T x, T rounded) {
  return x * as_T(as_I(rounded) << FRACTION_BITS);
}

// The same for any n. An n far out of range decides the result alone.
__real T __scaled(T x, T rounded) {
  T n = rounded - BIASED, result = __shifted(x, rounded);
  if (fabs(n) >= BIAS) {
    result = n > 2 * BIAS ? INFINITY : n < -2 * BIAS ? 0 : ldexp(x, (int)(as_I(rounded) - as_I(BIASED)));
  }
  return result;
}

__real T __exp2_near(T x, T *rounded) {
  *rounded = __whole_plus(x, BIASED);
  T r = x - (*rounded - BIASED);
  return mad(__exp2_fit(r), r, (T)1);
}

__real T exp2(T x) {
  T rounded, near = __exp2_near(x, &rounded);
  return __scaled(near, rounded);
}

// Returns r as a pair.
__real T __less_twos(T x, T *rounded, T *low) {
  *rounded = __whole_product_plus(x, (T)M_LOG2E, BIASED);
  T n = *rounded - BIASED;
  *low = n * -LN2_LOW;
  return fma(n, (T)-M_LN2, x);
}

__real T exp(T x) {
  T rounded, low, r = __less_twos(x, &rounded, &low);
  r += low;
  return __scaled(mad(mad(__exp_fit(r), r, (T)1), r, (T)1), rounded);
}

#define LOG10_2 0.301029995663981195

__real T exp10(T x) {
  T rounded = __whole_product_plus(x, (T)(M_LN10 / M_LN2), BIASED), n = rounded - BIASED, low;
  T r = mad(n, -LOW(LOG10_2, -0x1.9dc1da994fd21p-59), fma(n, (T)-LOG10_2, x));
  T line = __nudged(r, (T)2.25f, (T)1, &low);
  return __scaled(line + mad(__exp10_fit(r), r, low), rounded);
}

// Returns start + e^r - 1 as a pair, for a start that is zero or larger than the rest.
__real T __exp_from(T start, T x, T x_low, T *rounded, T *low) {
  T r_low, r = __less_twos(x, rounded, &r_low), square_low;
  r = __ordered_sum(r, r_low + x_low, &r_low);
  T square = __nudged(0.5f * r, r, r, &square_low);
  T tail = mad(r * r * r, __expm1_fit(r), square_low + mad(r_low, square, r_low));
  T sum = __ordered_sum(start, square, low);
  *low += tail;
  return sum;
}

__real T __exp_of_pair(T x, T x_low) {
  T rounded, low, near = __exp_from((T)1, x, x_low, &rounded, &low);
  return __scaled(near + low, rounded);
}

// Returns 2^-n, or something too small to matter.
__real T __inverse_power(T rounded, int times) {
  return POWER_OF_TWO(-times * min(as_I(rounded) - as_I(BIASED), (I)60));
}

// e^x - 1 = 2^n (1 - 2^-n + e^r - 1). Below -40 it rounds to -1.
__real T expm1(T x) {
  T bounded = max(x, (T)-40), rounded, low, start_low;
  __less_twos(bounded, &rounded, &low);
  T start = __sum((T)1, -__inverse_power(rounded, 1), &start_low);
  T near = __exp_from(start, bounded, (T)0, &rounded, &low);
  return copysign(__scaled(near + (low + start_low), rounded), x);
}

// Returns (e^x + sign e^-x) / 2^(n + 1) as a pair, for a positive x. With m = sign 2^-2n, that is
// (1 + m) / 2 cosh r + (1 - m) / 2 sinh r, in which nothing cancels badly.
__real T __hyperbolic(T x, T sign, T *rounded, T *low) {
  T r_low, r = __less_twos(x, rounded, &r_low), m_low;
  T m = __ordered_sum((T)1, __inverse_power(*rounded, 2), &m_low) - 1;
  T even = mad(m, 0.5f * sign, (T)0.5f), odd = 1 - even;
  T line = __nudged(odd, r, even, low);
  *low = mad(m_low * (0.5f * sign), 1 - r, *low);
  r += r_low;
  T z = r * r;
  *low = mad(even * z, __cosh_fit(z), mad(odd, mad(r * z, __sinh_fit(z), r_low), *low));
  return line;
}

__real T cosh(T x) {
  T rounded, low, near = __hyperbolic(fabs(x), (T)1, &rounded, &low);
  return __scaled(near + low, rounded);
}

__real T sinh(T x) {
  T rounded, low, near = __hyperbolic(fabs(x), (T)-1, &rounded, &low);
  return copysign(__scaled(near + low, rounded), x);
}

// From 20 on it rounds to 1.
__real T tanh(T x) {
  T size = min(fabs(x), (T)20), rounded, top_low, bottom_low;
  T top = __hyperbolic(size, (T)-1, &rounded, &top_low);
  T bottom = __hyperbolic(size, (T)1, &rounded, &bottom_low);
  return copysign(__rounded_quotient(top, top_low, bottom, bottom_low), x);
}
