// The functions that take floats apart or put them together. All are exact.

#define SMALLEST BY_PRECISION(FLT_MIN, DBL_MIN)

// Returns zero for a subnormal on a target whose arithmetic takes it for one.
__real T __flushed(T x) {
  T least = SMALLEST;
  return least * 0.5f == 0 ? x + 0 : x;
}

// Splits a positive number into 2^exponent and a factor from `least` up to twice that.
__real T __split(T x, T least, I *exponent) {
  bool subnormal = x < SMALLEST;
  I bits = as_I(subnormal ? x * 0x1p54f : x);
  I twos = bits - as_I(least) >> FRACTION_BITS;
  *exponent = subnormal ? twos - 54 : twos;
  return as_T(bits - (twos << FRACTION_BITS));
}

__real T frexp(T x, int *exponent) {
  I twos;
  T fraction = copysign(__split(fabs(x), (T)0.5f, &twos), x);
  bool ordinary = __flushed(x) != 0 & fabs(x) < INFINITY;
  *exponent = ordinary ? twos : 0;
  return ordinary ? fraction : x;
}

// Only the last product rounds.
__real T ldexp(T x, int twos) {
  int exponent;
  T fraction = frexp(x, &exponent);
  exponent = clamp(exponent + clamp(twos, -4 * BIAS, 4 * BIAS), 4 - 2 * BIAS, 2 * BIAS);
  return fraction * POWER_OF_TWO(exponent >> 1) * POWER_OF_TWO(exponent + 1 >> 1);
}

__real int ilogb(T x) {
  int exponent;
  frexp(x, &exponent);
  return x == 0 ? FP_ILOGB0 : fabs(x) < INFINITY ? exponent - 1 : INT_MAX;
}

__real T logb(T x) {
  return x == 0 ? -INFINITY : fabs(x) < INFINITY ? ilogb(x) : fabs(x);
}

__real T modf(T x, T *whole) {
  *whole = trunc(x);
  return copysign(isinf(x) ? 0 : x - *whole, x);
}

__real T fract(T x, T *whole) {
  *whole = floor(x);
  if (x == 0 | isinf(x)) return copysign((T)0, x);
  return min(x - *whole, as_T(as_I((T)1) - 1));
}

__real T nextafter(T x, T toward) {
  T next = x == 0 ? copysign(as_T((I)1), toward) : as_T(as_I(x) + (x < toward == x > 0 ? 1 : -1));
  return isunordered(x, toward) ? x + toward : x == toward ? toward : next;
}

__real T fdim(T x, T y) {
  return x <= y ? 0 : x - y;
}

__real T maxmag(T x, T y) {
  return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y);
}

__real T minmag(T x, T y) {
  return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y);
}

// Long division. Each turn takes off a multiple of y, scaled so that the quotient fits in a T.
__real T fmod(T x, T y) {
  I exponent;
  T divisor = fabs(y), rest = fabs(x) < INFINITY & divisor > 0 ? fabs(x) : NAN;
  int spare = __drops_low_bits(POWER_OF_TWO(-FRACTION_BITS)) ? (sizeof(T) == 4 ? 6 : 17) : 3;
  T digits = __split(divisor, (T)1, &exponent) * POWER_OF_TWO(spare - FRACTION_BITS);
  // The count never ends the loop. It shows a machine that cannot branch how many turns to write out.
  for (int turn = 0; turn < (sizeof(T) == 4 ? 20 : 64) && rest >= divisor; turn++) {
    T step = max(divisor, as_T(as_I(rest) & as_I((T)INFINITY)) * digits);
    rest = fma(-rint(rest / step), step, rest);
    rest = rest < 0 ? rest + step : rest;
  }
  return copysign(rest, x);
}

// OpenCL asks for seven bits of the quotient.
__real T remquo(T x, T y, int *quotient) {
  T divisor = fabs(y), size = fmod(fabs(x), 128 * divisor);
  T rounded = rint(size / divisor) + ROUNDER;
  T rest = rounded == ROUNDER ? size : fma(ROUNDER - rounded, divisor, size);
  // The division may have rounded to a tie that is none.
  T excess = 2 * fabs(rest) > divisor ? copysign((T)1, rest) : 0;
  int count = rest == rest ? as_I(rounded + excess) & 127 : 0;
  *quotient = (as_I(x) ^ as_I(y)) < 0 ? -count : count;
  return __flipped(excess == 0 ? rest : fma(-excess, divisor, rest), as_I(x));
}

__real T remainder(T x, T y) {
  int quotient;
  return remquo(x, y, &quotient);
}

__word F nan(T code) {
  return NAN;
}
