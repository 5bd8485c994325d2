// MN-Core Challenge 5: the size of each integer.
#ifndef MOST
#define MOST 100
#endif

kernel void absolute(global const int *x, global int *y) {
  int i = get_global_id(0);
  __builtin_assume(x[i] >= -MOST && x[i] <= MOST);
  y[i] = abs(x[i]);
}
