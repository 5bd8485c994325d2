// MN-Core Challenge 7: multiply halves by a constant.
#ifndef FACTOR
#define FACTOR 2.0f
#endif

kernel void scale_halves(global const half *x, global half *y) {
  int i = get_global_id(0);
  vstore_half(vload_half(i, x) * FACTOR, i, y);
}
