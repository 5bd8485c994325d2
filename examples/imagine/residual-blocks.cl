// lockstep run residual-blocks.cl --target imagine --global 16,4 --arg current_luma=zeros:1024 --arg reference_luma=zeros:1024 --arg current_chroma=zeros:512 --arg reference_chroma=zeros:512 --arg out=zeros:1536
// The residual of H.264 in transposed 8 x 8 blocks, ready for a transform of their columns.
// The global size is 8 * WIDTH / 16, HEIGHT / 16: a sub-group has a macroblock, and a lane one row of
// each of its blocks. Luma is four bytes to a word, and chroma is a blue and a red 16-bit sample to a word.
// A macroblock gives three blocks of words, each with two 16-bit blocks in its halves: the upper luma
// blocks, the lower ones, and the two of chroma.
#include "transpose.h"

// Subtracts both halves at once. Samples are small, so a guard bit keeps a borrow in its half.
uint minus(uint a, uint b) { return ((a | 0x80008000) - b) ^ 0x80008000; }

// Puts a byte of the left block and the same byte of the right block in the halves of a word.
uint pair(global const uint *luma, int byte) {
  uint halves = byte < 2 ? (luma[0] & 0xffff) | luma[2] << 16 : luma[0] >> 16 | (luma[2] & 0xffff0000);
  return halves >> byte % 2 * 8 & 0x00ff00ff;
}

__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void residual(global const uint *current_luma, global const uint *reference_luma,
                     global const uint *current_chroma, global const uint *reference_chroma,
                     global uint *out) {
  int row = get_local_id(0), x = get_group_id(0), y = get_global_id(1), width = get_num_groups(0);
#pragma unroll
  for (int block = 0; block < 3; block++) {
    uint rows[8], columns[8];
#pragma unroll
    for (int i = 0; i < 8; i++) {
      if (block < 2) {
        int at = ((y * 16 + block * 8 + row) * width + x) * 4 + i / 4;
        rows[i] = minus(pair(current_luma + at, i % 4), pair(reference_luma + at, i % 4));
      } else {
        int at = ((y * 8 + row) * width + x) * 8 + i;
        rows[i] = minus(current_chroma[at], reference_chroma[at]);
      }
    }
    TRANSPOSE(rows, columns);
    for (int i = 0; i < 8; i++) out[(((y * width + x) * 3 + block) * 8 + row) * 8 + i] = columns[i];
  }
}
