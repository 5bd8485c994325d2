// MN-Core Challenge 4: multiply by a constant, on a machine with no integer multiplier.
#ifndef FACTOR
#define FACTOR 7
#endif

kernel void times(global const ulong *x, global ulong *y) {
  int i = get_global_id(0);
  __builtin_assume(x[i] <= 1000);
  y[i] = x[i] * FACTOR;
}
