// MN-Core Challenge 8: infinity from a limit up, and 0 below it.
#ifndef LIMIT
#define LIMIT 1.0f
#endif
#ifndef HIGH
#define HIGH INFINITY
#endif

kernel void threshold(global const float *x, global float *y) {
  int i = get_global_id(0);
  y[i] = x[i] >= LIMIT ? HIGH : 0;
}
