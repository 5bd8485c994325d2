// MN-Core Challenge 12: reverse the bytes of each integer.
#ifndef T
#define T ulong
#endif

kernel void swap_bytes(global const T *x, global T *y) {
  int i = get_global_id(0);
  T swapped = 0;
  for (int byte = 0; byte < sizeof(T); byte++) {
    swapped = swapped << 8 | (x[i] >> 8 * byte & 0xff);
  }
  y[i] = swapped;
}
