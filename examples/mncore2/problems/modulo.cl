// MN-Core Challenge 13: the remainder by a constant.
#ifndef DIVISOR
#define DIVISOR 3
#endif

kernel void modulo(global const uint *x, global uint *y) {
  int i = get_global_id(0);
  __builtin_assume(x[i] <= 255);
  y[i] = x[i] % DIVISOR;
}
