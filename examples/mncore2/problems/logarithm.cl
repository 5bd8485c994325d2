// MN-Core Challenge 24: the place of the highest bit.
#ifndef MOST
#define MOST 2048
#endif

kernel void logarithm(global const int *x, global int *y) {
  int i = get_global_id(0);
  __builtin_assume(x[i] >= 1 && x[i] <= MOST);
  y[i] = 31 - clz(x[i]);
}
