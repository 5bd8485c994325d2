// Kernels that only move data. Where the elements go on the chip is a matter of layouts alone.
#ifndef T
#define T float
#endif

kernel void copy(global const T *x, global T *y) {
  int i = get_global_id(0);
  y[i] = x[i];
}

// Fills y with copies of the N elements of x.
#ifdef N
kernel void repeat(global const T *x, global T *y) {
  int i = get_global_id(0);
  y[i] = x[i % N];
}
#endif

kernel void transpose(global const T *x, global T *y) {
  int column = get_global_id(0), row = get_global_id(1);
  y[row * get_global_size(0) + column] = x[column * get_global_size(1) + row];
}

// Reverses one long string of bits.
kernel void bit_reverse(global const ulong *x, global ulong *y) {
  int i = get_global_id(0);
  ulong v = x[get_global_size(0) - 1 - i];
  v = (v >> 1 & 0x5555555555555555) | (v & 0x5555555555555555) << 1;
  v = (v >> 2 & 0x3333333333333333) | (v & 0x3333333333333333) << 2;
  v = (v >> 4 & 0x0f0f0f0f0f0f0f0f) | (v & 0x0f0f0f0f0f0f0f0f) << 4;
  v = (v >> 8 & 0x00ff00ff00ff00ff) | (v & 0x00ff00ff00ff00ff) << 8;
  v = (v >> 16 & 0x0000ffff0000ffff) | (v & 0x0000ffff0000ffff) << 16;
  y[i] = v >> 32 | v << 32;
}

// The second difference of a row whose ends are held.
kernel void stencil(global const float *x, global float *y) {
  int i = get_global_id(0), last = get_global_size(0) - 1;
  y[i] = x[max(i - 1, 0)] - 2 * x[i] + x[min(i + 1, last)];
}
