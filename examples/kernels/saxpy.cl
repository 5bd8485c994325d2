// y = a * x + y, with a work-item for each element.
kernel void saxpy(float a, global const float *x, global float *y) {
  size_t i = get_global_id(0);
  y[i] += a * x[i];
}

// To step through it:
//   lockstep studio examples/kernels/saxpy.cl -- --target vc4 --global 8 --arg a=2 --arg x=ramp.csv --arg y=ramp.csv
