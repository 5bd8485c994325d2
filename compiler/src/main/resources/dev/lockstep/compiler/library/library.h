// The macros that the library's files share. Template.java explains T, V, N and the others.
// Products and sums are never fused in the library unless it calls fma or mad. It calls fma, which
// is slow on a machine without one, only where the product must not be rounded.
#define BITS(type) ((int)sizeof(type) * 8)
#define IS_SIGNED(type) ((type)-1 < 0)
#define MAX_OF(type) ((type)(~0UL >> (64 - BITS(type) + IS_SIGNED(type))))
#define MIN_OF(type) ((type)~MAX_OF(type))

// For T as a float type.
#define BY_PRECISION(for_float, for_double) (sizeof(T) == 4 ? (T)(for_float) : (T)(for_double))
#define FRACTION_BITS (sizeof(T) == 4 ? 23 : 52)
#define BIAS (sizeof(T) == 4 ? 127 : 1023)
#define POWER_OF_TWO(exponent) as_T((I)((exponent) + BIAS) << FRACTION_BITS)

// A component of a vector, or a number itself.
#define AT(vector, lane) ((T *)&(vector))[lane]
#define EACH(lane, count) _Pragma("unroll") for (int lane = 0; lane < (count); lane++)

// Adding this rounds a small number to a whole one, which the low bits of the sum then hold.
#define ROUNDER BY_PRECISION(0x1.8p23f, 0x1.8p52)
// The same, where the low bits are to be the exponent field of a power of two.
#define BIASED (ROUNDER + BIAS)
// What a constant loses as a T, given what it loses as a double.
#define LOW(constant, beyond) ((T)((constant) - (T)(constant) + (beyond)))
#define LN2_LOW LOW(M_LN2, 0x1.abc9e3b39803fp-56)
#define PI_LOW LOW(M_PI, 0x1.1a62633145c07p-53)
