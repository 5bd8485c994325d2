// Powers and roots.

// Returns |x|^y for a finite x that is not zero.
__real T __power(T x, T y, T y_low) {
  T log_low, logarithm = __precise_log(fabs(x), &log_low), low;
  T product = __product(logarithm, log_low, y, y_low, &low);
  return __exp_of_pair(product, low);
}

// Corrects what __power gave for any other x, and gives it the sign of an odd power.
__real T __any_power(T power, T x, T y, bool odd) {
  T size = __flushed(fabs(x)), limit = size > 1 == y > 0 ? INFINITY : 0;
  power = size == 0 | size == INFINITY | isinf(y) ? limit : power;
  power = isunordered(x, y) ? NAN : size == 1 ? 1 : power;
  return y == 0 | x == 1 ? 1 : odd ? copysign(power, x) : power;
}

__real T pow(T x, T y) {
  T power = __power(x, y, (T)0);
  if (__flushed(x) <= 0 | as_I(fabs(x + y)) >= as_I((T)INFINITY)) {
    bool whole = rint(y) == y;
    power = __any_power(power, x, y, whole & rint(0.5f * y) != 0.5f * y);
    power = x < 0 & x > -INFINITY & !whole ? NAN : power;
  }
  return power;
}

__real T powr(T x, T y) {
  bool undefined = !(x >= 0) | y != y | (y == 0 ? x == 0 | isinf(x) : x == 1 & isinf(y));
  return undefined ? NAN : pow(fabs(x), y);
}

// A float cannot hold every int.
__real T __int_pair(int n, T *low) {
  return __sum((T)(n & ~255), (T)(n & 255), low);
}

__real T pown(T x, int n) {
  T low, y = __int_pair(n, &low);
  return __any_power(__power(x, y, low), x, y, n & 1);
}

__real T rootn(T x, int n) {
  T low, y = __int_pair(n, &low);
  y = __quotient((T)1, (T)0, y, low, &low);
  T root = __any_power(__power(x, y, low), x, y, n & 1);
  return n == 0 | x < 0 & !(n & 1) ? NAN : root;
}

__real T rsqrt(T x) {
  // Where the root of -0 has lost its sign, the quotient cannot get it back.
  return as_I(sqrt((T)-0.0)) == 0 & x == 0 ? copysign((T)INFINITY, x) : 1 / sqrt(x);
}

// A polynomial gives over half of the bits, and one step of Newton's method the rest.
__real T cbrt(T x) {
  T n, f = __log_split(fabs(x), &n), thirds = __whole_product_plus(n, (T)1 / 3, BIASED);
  T left = mad(thirds - BIASED, (T)-3, n), cube = __shifted(1 + f, left + BIASED);
  T guess = __cbrt_fit(f) * (left > 0 ? (T)1.259921049894873 : left < 0 ? (T)0.7937005259841 : 1);
  T low, square = __exact_product(guess, guess, &low);
  T root = guess + mad(-low, guess, fma(-square, guess, cube)) / (3 * square);
  return __flushed(x) != 0 & fabs(x) < INFINITY ? copysign(__shifted(root, thirds), x) : x;
}

// The sides are scaled by a power of two, so that their squares neither overflow nor vanish.
__real T hypot(T x, T y) {
  I first = as_I(fabs(x)), second = as_I(fabs(y));
  I twos = clamp(max(first, second) & as_I((T)INFINITY), as_I(POWER_OF_TWO(1 - BIAS)), as_I(POWER_OF_TWO(BIAS - 1)));
  T scale = as_T(2 * as_I((T)1) - twos);
  T longer = as_T(max(first, second)) * scale, shorter = as_T(min(first, second)) * scale;
  T long_low, short_low, low;
  T long_square = __exact_product(longer, longer, &long_low);
  T sum = __ordered_sum(long_square, __exact_product(shorter, shorter, &short_low), &low);
  T root = __root(sum, low + (long_low + short_low), &low);
  return isinf(x) | isinf(y) ? INFINITY : (root + low) * as_T(twos);
}
