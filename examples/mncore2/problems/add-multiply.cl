// MN-Core Challenge 6: add a constant, then multiply by it.
#ifndef K
#define K 8.0f
#endif

kernel void add_multiply(global const float *x, global float *y) {
  int i = get_global_id(0);
  __builtin_assume(x[i] >= 0 && x[i] <= 1);
  y[i] = (x[i] + K) * K;
}
