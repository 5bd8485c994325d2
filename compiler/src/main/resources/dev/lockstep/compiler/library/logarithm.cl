// Logarithms and inverse hyperbolic functions. With x = 2^n (1 + f) and u = f / (1 + f / 2),
// log x = n log 2 + u + u^3 / 12 + u^5 / 80 + ...

// Returns f.
__real T __log_split(T x, T *n) {
  I twos;
  T factor = __split(x, (T)M_SQRT1_2, &twos);
  *n = as_T(as_I(ROUNDER) + twos) - ROUNDER;
  return factor - 1;
}

// Returns u as a pair. The factor 1 - u / 2 stands in for a second division.
__real T __log_ratio(T f, T *low) {
  T u = f / mad(f, (T)0.5f, (T)1), minus_half = -0.5f * u, rest = fma(minus_half, f, f - u);
  *low = mad(rest, minus_half, rest);
  return u;
}

__real T __plus_twos(T n, T x, T x_low, T *low) {
  T sum = __stepped(n, (T)M_LN2, x, low);
  *low += mad(n, LN2_LOW, x_low);
  return sum;
}

// Returns a pair with about five bits more than T.
__real T __log_joined(T n, T f, T *low) {
  T u_low, u = __log_ratio(f, &u_low), z = u * u;
  return __plus_twos(n, u, mad(u * z, mad(__log_fit(z), z, (T)1 / 12), u_low), low);
}

// Returns a pair with about eleven bits more than T, since a power magnifies its error.
__real T __precise_log(T x, T *low) {
  T n, u_low, u = __log_ratio(__log_split(x, &n), &u_low);
  T z_low, z = __exact_product(u, u, &z_low);
  T cube_low, cube = __exact_product(u, z, &cube_low);
  T factor_low, factor = __nudged(__log_fit(z), z, (T)1 / 12, &factor_low);
  factor_low += LOW(1.0 / 12, 0x1.5555555555555p-58);
  T tail_low, tail = __product(cube, mad(u, z_low, cube_low), factor, factor_low, &tail_low);
  T sum_low, sum = __ordered_sum(u, tail, &sum_low);
  return __plus_twos(n, sum, sum_low + mad(mad(z, (T)0.25f, (T)1), u_low, tail_low), low);
}

__real T __log_or_limit(T x, T ordinary) {
  x = __flushed(x);
  return x > 0 ? (x < INFINITY ? ordinary : x) : x == 0 ? -INFINITY : NAN;
}

__real T __log_times(T x, T factor, T factor_low) {
  T n, f = __log_split(x, &n), low, high = __log_joined(n, f, &low);
  return __log_or_limit(x, __rounded_product(high, low, factor, factor_low));
}

__real T log(T x) {
  T n, f = __log_split(x, &n), low, high = __log_joined(n, f, &low);
  return __log_or_limit(x, high + low);
}

__real T log2(T x) {
  return __log_times(x, (T)M_LOG2E, LOW(M_LOG2E, 0x1.777d0ffda0d24p-56));
}

__real T log10(T x) {
  return __log_times(x, (T)M_LOG10E, LOW(M_LOG10E, 0x1.95355baaafad3p-57));
}

// Returns log(2^twos (x + x_low)). Above 2^60, x_low must be at most 1.
__real T __log_of_pair(T x, T x_low, T twos) {
  T n, f = __log_split(x, &n), f_low, low;
  f = __ordered_sum(f, x_low * __inverse_power(n + BIASED, 1), &f_low);
  T high = __log_joined(n + twos, f, &low);
  return __log_or_limit(x, high + (low + mad(-f, f_low, f_low)));
}

__real T log1p(T x) {
  T low, sum = __sum((T)1, x, &low);
  // Where sums are truncated, `low` is a whole unit of the last place off for a tiny or a huge x.
  bool truncates = __truncates(ROUNDER);
  T logarithm = copysign(__log_of_pair(sum, truncates && x > 0x1p60f ? 0 : low, (T)0), x);
  return truncates && fabs(x) < POWER_OF_TWO(-FRACTION_BITS) ? x : logarithm;
}

// Below this an odd function with slope 1 rounds to its argument.
#define LINEAR BY_PRECISION(0x1p-12f, 0x1p-27)

// Returns log(x + sqrt(x^2 + sign)), which for a large x is log(2 x).
__real T __area(T x, T sign) {
  T square_low, square = __exact_product(x, x, &square_low), low, root_low;
  square = __sum(square, sign, &low);
  square = __ordered_sum(square, low + square_low, &low);
  T root = __root(square, low, &root_low), sum = __sum(x, root, &low);
  bool large = x > 0x1p30f;
  return __log_of_pair(large ? x : sum, large ? 0 : low + root_low, (T)large);
}

__real T asinh(T x) {
  T area = copysign(__area(fabs(x), (T)1), x);
  return fabs(x) < LINEAR ? x : area;
}

__real T acosh(T x) {
  return __area(x < 1 ? NAN : x, (T)-1);
}

__real T atanh(T x) {
  T size = fabs(x), top_low, bottom_low, low;
  T top = __ordered_sum((T)1, size, &top_low), bottom = __ordered_sum((T)1, -size, &bottom_low);
  T ratio = __quotient(top, top_low, bottom, bottom_low, &low);
  T area = copysign(0.5f * __log_of_pair(ratio, low, (T)0), x);
  return size < LINEAR ? x : area;
}
