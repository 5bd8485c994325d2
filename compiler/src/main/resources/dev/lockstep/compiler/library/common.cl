// The common, relational and geometric functions.

__real T min(T x, T y) { return y < x ? y : x; }
__real T max(T x, T y) { return x < y ? y : x; }
__integer T clamp(T x, T low, T high) { return min(max(x, low), high); }
__real T clamp(T x, T low, T high) { return fmin(fmax(x, low), high); }
__real T degrees(T x) { return x * (T)(180 / M_PI); }
__real T radians(T x) { return x * (T)(M_PI / 180); }
__real T mix(T x, T y, T a) { return mad(y - x, a, x); }
__real T step(T edge, T x) { return x < edge ? 0 : 1; }
__real T sign(T x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0; }

__real T smoothstep(T low, T high, T x) {
  T t = clamp((x - low) / (high - low), (T)0, (T)1);
  return t * t * mad((T)-2, t, (T)3);
}

__real bool isequal(T x, T y) { return x == y; }
__real bool isnotequal(T x, T y) { return x != y; }
__real bool isgreater(T x, T y) { return x > y; }
__real bool isgreaterequal(T x, T y) { return x >= y; }
__real bool isless(T x, T y) { return x < y; }
__real bool islessequal(T x, T y) { return x <= y; }
__real bool islessgreater(T x, T y) { return x < y || x > y; }
__real bool isordered(T x, T y) { return x == x && y == y; }
__real bool isunordered(T x, T y) { return x != x || y != y; }
__real bool isnan(T x) { return as_I(fabs(x)) > as_I((T)INFINITY); }
__real bool isinf(T x) { return fabs(x) == INFINITY; }
__real bool isfinite(T x) { return fabs(x) < INFINITY; }
__real bool isnormal(T x) { return isfinite(x) && fabs(x) >= BY_PRECISION(FLT_MIN, DBL_MIN); }
__real bool signbit(T x) { return as_I(x) < 0; }

__number V select(V x, V y, VI which) { return which ? y : x; }
__number T bitselect(T x, T y, T mask) { return as_T((U)(as_U(x) & ~as_U(mask) | as_U(y) & as_U(mask))); }

__integer int any(V x) {
  T bits = 0;
  EACH(i, N) bits |= AT(x, i);
  return (I)bits < 0;
}

__integer int all(V x) { return !any((V)~x); }

__real T dot(V x, V y) {
  T sum = AT(x, 0) * AT(y, 0);
  EACH(i, N - 1) sum = mad(AT(x, i + 1), AT(y, i + 1), sum);
  return sum;
}

__real V cross(V x, V y) {
  V product = 0;
  EACH(i, 3) AT(product, i) = mad(AT(x, (i + 1) % 3), AT(y, (i + 2) % 3), -AT(x, (i + 2) % 3) * AT(y, (i + 1) % 3));
  return product;
}

// Returns a power of two that keeps the squares of a vector from overflowing or vanishing.
__real T __safe_scale(T squares) {
  T large = BY_PRECISION(0x1p86f, 0x1p563);
  return squares == INFINITY ? 1 / large : squares < BY_PRECISION(0x1p-100f, 0x1p-960) ? large : 1;
}

__real T length(V x) {
  T scale = __safe_scale(dot(x, x));
  return fast_length(x * scale) * (1 / scale);
}

__real V normalize(V x) {
  V scaled = x * __safe_scale(dot(x, x));
  if (dot(scaled, scaled) == INFINITY) {
    EACH(i, N) AT(scaled, i) = copysign((T)isinf(AT(x, i)), AT(x, i));
  }
  return fast_normalize(scaled);
}

__real V fast_normalize(V x) {
  T size = fast_length(x);
  return size == 0 ? x : x / size;
}

__real T distance(V x, V y) { return length(x - y); }
__real T fast_length(V x) { return sqrt(dot(x, x)); }
__real T fast_distance(V x, V y) { return fast_length(x - y); }
