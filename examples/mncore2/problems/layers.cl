// The element-wise steps of a small neural network, from the MNIST edition of the MN-Core Challenge.
#ifndef LOW
#define LOW -2
#endif
#ifndef HIGH
#define HIGH 2
#endif

kernel void difference(global const float *a, global const float *b, global float *c) {
  int i = get_global_id(0);
  c[i] = a[i] - b[i];
}

kernel void seven_times(global const float *x, global float *y) {
  int i = get_global_id(0);
  y[i] = 7 * x[i];
}

kernel void relu(global const float *x, global float *y) {
  int i = get_global_id(0);
  y[i] = fmax(x[i], 0);
}

kernel void relu_gradient(global const float *x, global float *y) {
  int i = get_global_id(0);
  y[i] = signbit(x[i]) ? 0 : 1;
}

kernel void exponential(global const float *x, global float *y) {
  int i = get_global_id(0);
  __builtin_assume(x[i] >= LOW && x[i] <= HIGH);
  y[i] = exp(x[i]);
}
