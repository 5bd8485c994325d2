// What solution.vsm does by hand. Compile it with --arg a=2.5.
kernel void saxpy(float a, global const float *x, global const float *y, global float *z) {
  int i = get_global_id(0);
  z[i] = a * x[i] + y[i];
}
