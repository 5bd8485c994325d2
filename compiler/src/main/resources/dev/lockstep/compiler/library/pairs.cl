// Arithmetic on pairs: a number as the sum of a high part, which is returned, and a low part, which
// holds what the high part lost. A pair has twice the bits of T and needs no wider type.

// The first term must be the larger, or zero.
__real T __ordered_sum(T x, T y, T *low) {
  T sum = x + y;
  *low = x - sum + y;
  return sum;
}

__real T __sum(T x, T y, T *low) {
  T sum = x + y, share = sum - x;
  *low = x - (sum - share) + (y - share);
  return sum;
}

// x y + z, where z is about the size of the result, so that their difference is exact.
__real T __nudged(T x, T y, T z, T *low) {
  T sum = mad(x, y, z);
  *low = fma(x, y, z - sum);
  return sum;
}

// The same, where it is x y that differs exactly from the result.
__real T __stepped(T x, T y, T z, T *low) {
  T sum = mad(x, y, z);
  *low = fma(x, y, -sum) + z;
  return sum;
}

// Whether the target's fma leaves out the product of its factors' last bits. Constant folding answers this.
__real bool __drops_low_bits(T unit) { return fma(1 + unit, 1 + unit, -(1 + 2 * unit)) != unit * unit; }

__real T __exact_product(T x, T y, T *low) {
  T product = x * y, top = as_T(as_I(y) & -(I)BY_PRECISION(1 << 5, 1 << 16));
  *low = __drops_low_bits(POWER_OF_TWO(-FRACTION_BITS)) ? fma(x, y - top, fma(x, top, -product)) : fma(x, y, -product);
  return product;
}

// One of the low parts must be small enough for their product not to matter.
__real T __product(T x, T x_low, T y, T y_low, T *low) {
  T product = __exact_product(x, y, low);
  *low = mad(x, y_low, mad(x_low, y, *low));
  return product;
}

__real T __rounded_product(T x, T x_low, T y, T y_low) {
  return mad(x, y, mad(x, y_low, x_low * y));
}

// The divisor's low part must be within a few units of its last place.
__real T __quotient(T x, T x_low, T y, T y_low, T *low) {
  T inverse = 1 / y, quotient = x * inverse;
  *low = mad(-quotient, y_low, fma(-quotient, y, x) + x_low) * inverse;
  return quotient;
}

__real T __rounded_quotient(T x, T x_low, T y, T y_low) {
  T low;
  y = __ordered_sum(y, y_low, &y_low);
  x = __ordered_sum(x, x_low, &x_low);
  T quotient = __quotient(x, x_low, y, y_low, &low);
  return quotient + low;
}

// The smallest float in the divisor keeps the root of zero from being NaN.
__real T __root(T x, T x_low, T *low) {
  T root = sqrt(x);
  *low = (fma(-root, root, x) + x_low) / mad(root, (T)2, BY_PRECISION(FLT_MIN, DBL_MIN));
  return root;
}

// Changes the sign of x where the sign bit of `bits` is set.
__real T __flipped(T x, I bits) {
  return as_T(as_I(x) ^ bits & MIN_OF(I));
}
