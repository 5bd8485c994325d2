// MN-Core Challenge 2: add a constant to small 64-bit integers.
#ifndef ADDEND
#define ADDEND 2
#endif

kernel void plus(global const long *x, global long *y) {
  int i = get_global_id(0);
  __builtin_assume(x[i] >= 0 && x[i] <= 99);
  y[i] = x[i] + ADDEND;
}
