// The error function and the gamma function. fitted.cl gives the formula of each polynomial.

__real T erf(T x) {
  T size = min(fabs(x), BY_PRECISION(4, 6)), rounded;
  T near = mad(size, __erf_fit(size * size), size);
  T power = __exp2_near(__erf_far_fit(size - 1), &rounded);
  return copysign(size >= 1 ? mad(__shifted(power, rounded), (T)-0.125f, (T)1) : near, x);
}

// From the bound on it rounds to 0.
__real T erfc(T x) {
  T size = min(fabs(x), BY_PRECISION(10.25f, 27.5f)), v = size / (size + 2), rounded, low;
  T square_low, square = __exact_product(size, size, &square_low);
  T bell_low, bell = __exp_from((T)1, -square, -square_low, &rounded, &bell_low);
  bell = __ordered_sum(bell, bell_low, &bell_low);
  T factor_low, factor = __nudged(v, __erfc_fit(v - 0.5f), (T)1, &factor_low);
  T top = __product(bell, bell_low, factor, factor_low, &low);
  T bottom_low, bottom = __sum((T)1, 2 * size, &bottom_low);
  T near = __quotient(top, low, bottom, bottom_low, &low);
  T tail = __scaled(near + low, rounded);
  return x < 0 ? 2 - tail : tail;
}

__real T __precise_log_of_pair(T x, T x_low, T *low) {
  T logarithm = __precise_log(x, low);
  return __ordered_sum(logarithm, *low + x_low / x, low);
}

// Stirling's series, for a pair from 8 up.
__real T __stirling(T y, T y_low, T *low) {
  T log_low, logarithm = __precise_log_of_pair(y, y_low, &log_low), inverse = 1 / y, lost;
  T less_low, less = __ordered_sum(y, (T)-0.5f, &less_low);
  T product = __product(less, less_low + y_low, logarithm - 1, log_low, low);
  // log(2 pi) / 2 - 1/2 is 27/64 and this.
  T small = mad(inverse, __stirling_fit(inverse * inverse), (T)-0.00293646679532725822);
  T sum = __ordered_sum(product, (T)27 / 64, &lost);
  *low += lost;
  sum = __ordered_sum(sum, small, &lost);
  *low += lost;
  return product < INFINITY ? sum : product;
}

// Returns x (x + 1) ... (x + 7) as a pair. Its factors go together as (x + i) (x + 7 - i), which is
// x (x + 7) + i (7 - i).
__real T __rising(T x, T *low) {
  T last_low, last = __ordered_sum((T)7, x, &last_low);
  T ends_low, ends = __exact_product(x, last, &ends_low), product = ends;
  *low = ends_low = mad(x, last_low, ends_low);
  EACH(i, 3) {
    T lost, factor = __sum(ends, (T)((i + 1) * (6 - i)), &lost);
    product = __product(product, *low, factor, lost + ends_low, low);
  }
  return product;
}

// Returns log |gamma x| as a pair. A small argument is raised by gamma(x + 1) = x gamma x, and a
// negative one is reflected by gamma(-x) gamma x = -pi / (x sin(pi x)).
__real T __log_gamma(T x, T *low, int *sign) {
  T size = fabs(x), y = size, y_low = 0, factors = 1, factors_low = 0, lost;
  if (size < 8) {
    factors = __rising(size, &factors_low);
    y = __ordered_sum((T)8, size, &y_low);
  }
  T series_low, series = __stirling(y, y_low, &series_low), direction = 1;
  *sign = x < 0 ? -1 : 1;
  // Nearer to zero, gamma is 1 / x on both sides.
  if (x < -BY_PRECISION(0x1p-30f, 0x1p-60)) {
    I quarters;
    T r_low, r = __half_turns(x, &r_low, &quarters), sine_low, sine = __sine(r, r_low, quarters, &sine_low);
    *sign = sine < 0 != (quarters & 2) > 0 ? 1 : -1;
    sine = __ordered_sum(fabs(sine), __flipped(sine_low, as_I(sine)), &sine_low);
    sine = __product(sine, sine_low, size, (T)0, &sine_low);
    factors = __product(factors, factors_low, (T)M_PI, PI_LOW, &factors_low);
    factors = __quotient(factors, factors_low, sine, sine_low, &factors_low);
    direction = -1;
  }
  T log_low, logarithm = __precise_log_of_pair(factors, factors_low, &log_low);
  T sum = __sum(series, -logarithm, &lost);
  *low = series < INFINITY ? direction * (lost + (series_low - log_low)) : 0;
  return direction * sum;
}

__real bool __is_pole(T x) {
  return x <= 0 & rint(x) == x;
}

__real T tgamma(T x) {
  int sign;
  T low, logarithm = __log_gamma(x, &low, &sign), gamma = __exp_of_pair(logarithm, low);
  return x == 0 | x == INFINITY ? copysign((T)INFINITY, x) : __is_pole(x) ? NAN : sign < 0 ? -gamma : gamma;
}

// The zeros at 1 and 2 have polynomials of their own, which keep the relative error small.
__real T lgamma_r(T x, int *sign) {
  T low, result = __log_gamma(x, &low, sign), first = x - 1, second = x - 2;
  result += low;
  if (fabs(first) < 0.1875f) result = mad(first, __lgamma1_fit(first), -0.5f * first) + 0;
  if (fabs(second) < 0.1875f) result = mad(second, __lgamma2_fit(second), 0.5f * second);
  if (__is_pole(x)) *sign = 0;
  return __is_pole(x) | x == INFINITY ? INFINITY : result;
}

__real T lgamma(T x) {
  int sign;
  return lgamma_r(x, &sign);
}
