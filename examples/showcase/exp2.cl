// Two to the power of each number, by the math library: a whole part that goes into the exponent,
// and a polynomial of the rest.
kernel void powers(global const float *x, global float *y) {
  size_t i = get_global_id(0);
  y[i] = exp2(x[i]);
}

// To step through it:
//   lockstep studio examples/showcase/exp2.cl -- --target vc4 --global 8 --arg x=../kernels/ramp.csv --arg y=zeros:8
