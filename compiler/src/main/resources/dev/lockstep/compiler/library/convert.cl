// Conversions, halves, and moves of whole vectors.

#define TO_NEAREST 1
#define TO_ZERO 2
#define UP 3
#define DOWN 4

__integer R __to_integer(T x) {
  bool low = x < 0 && (long)x < (long)MIN_OF(R);
  bool high = x > 0 && (ulong)x > (ulong)MAX_OF(R);
  return SATURATE && low ? MIN_OF(R) : SATURATE && high ? MAX_OF(R) : (R)x;
}

__real R __to_integer(T x) {
  T whole = ROUNDING == TO_NEAREST ? rint(x) : ROUNDING == UP ? ceil(x) : ROUNDING == DOWN ? floor(x) : x;
  if (!SATURATE) return whole;
  return x != x ? 0 : whole <= (T)MIN_OF(R) ? MIN_OF(R) : whole >= (T)MAX_OF(R) ? MAX_OF(R) : (R)whole;
}

// Takes the nearest float, and on which side of the true value it is, to the one that a mode asks for.
__real T __directed(T near, int above, int below, int mode) {
  bool negative = signbit(near);
  bool rises = below && (mode == UP || (mode == TO_ZERO && negative));
  bool falls = above && (mode == DOWN || (mode == TO_ZERO && !negative));
  return as_T(as_I(near) + (negative ? falls - rises : rises - falls));
}

__real R __to_real(T x) {
  R near = x;
  return ROUNDING <= TO_NEAREST ? near : __directed(near, near > x, near < x, ROUNDING);
}

__integer R __to_real(T x) {
  R near = x;
  if (ROUNDING <= TO_NEAREST) return near;
  bool beyond = near >= 2 * (R)(MAX_OF(T) / 2 + 1);
  return __directed(near, beyond || (T)near > x, !beyond && (T)near < x, ROUNDING);
}

float __half_value(uint bits) {
  uint size = bits & 0x7fff;
  uint wide = size >= 0x7c00 ? size << 13 | 0x7f800000
            : size >= 0x0400 ? (size << 13) + (112 << 23)
                             : as_uint((int)size * 0x1p-24f);
  return as_float(wide | (bits & 0x8000) << 16);
}

__real ushort __half_bits(T x, int mode) {
  bool away = mode == (signbit(x) ? DOWN : UP);
  bool cuts = mode > TO_NEAREST && !away;
  T size = fmin(fabs(x), (T)0x1p16f);
  int exponent = max((int)(as_I(size) >> FRACTION_BITS) - BIAS, -14);
  T steps = size * POWER_OF_TWO(10 - exponent);
  int bits = ((exponent + 14) << 10) + (int)(away ? ceil(steps) : cuts ? floor(steps) : rint(steps));
  return (x != x ? 0x7e00 : min(bits, cuts && !isinf(x) ? 0x7bff : 0x7c00)) | signbit(x) << 15;
}

__number V __vload(size_t index, const T *p) {
  V x;
  EACH(i, N) AT(x, i) = p[index * N + i];
  return x;
}

__number void __vstore(V x, size_t index, T *p) { EACH(i, N) p[index * N + i] = AT(x, i); }

#define HALF_TRANSFERS(load, store, stride) \
  VR load(size_t index, const half *p) { \
    VR x; \
    EACH(i, N) ((float *)&x)[i] = __half_value(((const ushort *)p)[index * (stride) + i]); \
    return x; \
  } \
  __real void store(V x, size_t index, half *p) { \
    EACH(i, N) ((ushort *)p)[index * (stride) + i] = __half_bits(AT(x, i), ROUNDING); \
  }

HALF_TRANSFERS(__vload_half, __vstore_half, N)
HALF_TRANSFERS(__vloada_half, __vstorea_half, N == 3 ? 4 : N)

// A mask comes as the bits of a vector like the result.
#define PICK(x, y) \
  VR picked = 0; \
  EACH(i, M) { \
    int lane = as_U(AT(mask, i)) & (2 * N - 1); \
    EACH(j, N) AT(picked, i) = lane == j ? AT(x, j) : lane == N + j ? AT(y, j) : AT(picked, i); \
  } \
  return picked;

__number VR shuffle(V x, VR mask) { PICK(x, x) }
__number VR shuffle2(V x, V y, VR mask) { PICK(x, y) }
