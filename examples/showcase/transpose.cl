// Transposes a matrix of any size. Launch it with the global size COLUMNS,ROWS of the input.
// With -DELEMENT=float2 it moves complex numbers, as a two-dimensional FFT needs.
#ifndef ELEMENT
#define ELEMENT float
#endif

kernel void transpose(global const ELEMENT *in, global ELEMENT *out) {
  int column = get_global_id(0), columns = get_global_size(0);
  int row = get_global_id(1), rows = get_global_size(1);
  out[column * rows + row] = in[row * columns + column];
}

// To step through it:
//   lockstep studio examples/showcase/transpose.cl -- --target vc4 --global 4,2 --arg in=../kernels/ramp.csv --arg out=zeros:4x2
