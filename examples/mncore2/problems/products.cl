// Matrix products that sum over K terms, on whole numbers from LEAST to MOST. They run over the
// columns, then the rows, of the result.
#ifndef LEAST
#define LEAST 0
#endif

float whole(float x) {
  __builtin_assume(x >= LEAST && x <= MOST && x == (int) x);
  return x;
}

kernel void a_b(global const float *a, global const float *b, global float *c) {
  int j = get_global_id(0), i = get_global_id(1), n = get_global_size(0);
  float sum = 0;
  for (int k = 0; k < K; k++) sum += whole(a[i * K + k]) * whole(b[k * n + j]);
  c[i * n + j] = sum;
}

kernel void a_bt(global const float *a, global const float *b, global float *c) {
  int j = get_global_id(0), i = get_global_id(1), n = get_global_size(0);
  float sum = 0;
  for (int k = 0; k < K; k++) sum += whole(a[i * K + k]) * whole(b[j * K + k]);
  c[i * n + j] = sum;
}

kernel void at_b(global const float *a, global const float *b, global float *c) {
  int j = get_global_id(0), i = get_global_id(1), n = get_global_size(0), m = get_global_size(1);
  float sum = 0;
  for (int k = 0; k < K; k++) sum += whole(a[k * m + i]) * whole(b[k * n + j]);
  c[i * n + j] = sum;
}

// The transposed square of each of several matrices.
kernel void square(global const float *x, global float *y) {
  int j = get_global_id(0), i = get_global_id(1), first = get_global_id(2) * K * K;
  float sum = 0;
  for (int k = 0; k < K; k++) sum += whole(x[first + j * K + k]) * whole(x[first + k * K + i]);
  y[first + i * K + j] = sum;
}
