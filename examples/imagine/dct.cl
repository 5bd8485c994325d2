// lockstep run dct.cl --target imagine --global 512 --arg in=zeros:4096 --arg out=zeros:4096
// The orthonormal 8 x 8 DCT-II of blocks of 64 floats, with eight work-items for each block. A lane
// transforms a row, and after the transposition a column.
#include "transpose.h"

// Half of cos(k pi / 16).
#define C1 0.49039264f
#define C2 0.46193977f
#define C3 0.41573481f
#define C4 0.35355339f
#define C5 0.27778512f
#define C6 0.19134172f
#define C7 0.09754516f

// Sums of mirrored inputs give the even outputs, and differences the odd ones.
void transform(float *x) {
  float s0 = x[0] + x[7], s1 = x[1] + x[6], s2 = x[2] + x[5], s3 = x[3] + x[4];
  float d0 = x[0] - x[7], d1 = x[1] - x[6], d2 = x[2] - x[5], d3 = x[3] - x[4];
  float outer = s0 + s3, inner = s1 + s2, e0 = s0 - s3, e1 = s1 - s2;
  x[0] = C4 * (outer + inner);
  x[4] = C4 * (outer - inner);
  x[2] = C2 * e0 + C6 * e1;
  x[6] = C6 * e0 - C2 * e1;
  x[1] = C1 * d0 + C3 * d1 + C5 * d2 + C7 * d3;
  x[3] = C3 * d0 - C7 * d1 - C1 * d2 - C5 * d3;
  x[5] = C5 * d0 - C1 * d1 + C7 * d2 + C3 * d3;
  x[7] = C7 * d0 - C5 * d1 + C3 * d2 - C1 * d3;
}

__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void dct(global const float *in, global float *out) {
  int lane = get_local_id(0), block = get_group_id(0);
  float x[8], rows[8], columns[8];
  for (int i = 0; i < 8; i++) x[i] = in[block * 64 + lane * 8 + i];
  transform(x);
  for (int i = 0; i < 8; i++) rows[i] = x[i];
  TRANSPOSE(rows, columns);
  for (int i = 0; i < 8; i++) x[i] = columns[i];
  transform(x);
  for (int i = 0; i < 8; i++) out[block * 64 + i * 8 + lane] = x[i];
}
