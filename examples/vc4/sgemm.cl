// c = alpha a b + beta c, for row-major matrices: a has `inner` columns, and b and c `columns`.
// Launch it with the global size ROWS,COLUMNS/WIDTH, and work-groups of up to 192 rows.
//
// A work-item sums WIDTH neighbouring cells of one row in registers. The 16 lanes of a QPU are 16
// rows, so they all want the same words of b, and those come as uniforms at no cost in instructions.
#ifndef WIDTH
#define WIDTH 32
#endif
#define EACH(j) _Pragma("unroll") for (int j = 0; j < WIDTH; j++)

kernel void sgemm(global const float *a, global const float *b, global float *c,
                  int inner, int columns, float alpha, float beta) {
  __builtin_assume(inner > 0);
  int row = get_global_id(0), first = get_global_id(1) * WIDTH;
  float sums[WIDTH] = {0};
  // QPUs that start together find in the cache what the first of them has fetched of b.
  barrier(CLK_GLOBAL_MEM_FENCE);
  for (int k = 0; k < inner; k++) {
    float factor = a[row * inner + k];
    EACH(j) sums[j] += factor * b[k * columns + first + j];
  }
  global float *cells = c + row * columns + first;
  EACH(j) sums[j] = alpha * sums[j] + beta * cells[j];
  EACH(j) cells[j] = sums[j];
}
