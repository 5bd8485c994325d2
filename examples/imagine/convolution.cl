// lockstep run convolution.cl --target imagine --global 32,8 --arg image=zeros:532 --arg weights=zeros:49 --arg out=zeros:256
// A 7 x 7 convolution. The global size is that of the output, and the image is six larger each way.
kernel void convolve(global const float *image, global const float *weights, global float *out) {
  int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
  float sum = 0;
  for (int row = 0; row < 7; row++)
    for (int column = 0; column < 7; column++)
      sum += weights[row * 7 + column] * image[(y + 6 - row) * (width + 6) + x + 6 - column];
  out[y * width + x] = sum;
}
