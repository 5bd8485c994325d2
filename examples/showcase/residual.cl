// The residual of H.264: the current frame minus its prediction from a reference frame, in 4:2:0.
// Launch it with one work-item for each chroma position, WIDTH * HEIGHT / 4 in all. Each has the four
// luma samples, and the blue and the red chroma sample, of a square of 2 x 2 pixels. Samples are 0 to 255.
// ../imagine/residual-blocks.cl packs the samples and transposes the blocks, as Stanford's kernel does.
kernel void residual(global const int4 *current_luma, global const int4 *reference_luma,
                     global const int2 *current_chroma, global const int2 *reference_chroma,
                     global int4 *luma, global int2 *chroma) {
  size_t i = get_global_id(0);
  luma[i] = current_luma[i] - reference_luma[i];
  chroma[i] = current_chroma[i] - reference_chroma[i];
}
