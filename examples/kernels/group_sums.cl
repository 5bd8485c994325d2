// Each work-group adds up its part of x in local memory. Its size must be a power of two.
kernel void group_sums(global const float *x, global float *sums, local float *partial) {
  size_t lane = get_local_id(0);
  partial[lane] = x[get_global_id(0)];
  for (size_t half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < half_size) {
      partial[lane] += partial[lane + half_size];
    }
  }
  if (lane == 0) {
    sums[get_group_id(0)] = partial[0];
  }
}

// To step through it:
//   lockstep studio examples/kernels/group_sums.cl -- --target vc4 --global 8 --local 4 \
//     --arg x=ramp.csv --arg sums=zeros:2 --arg partial=local:16
