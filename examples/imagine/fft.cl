// lockstep run fft.cl --target imagine --global 512 --arg in=zeros:1024 --arg twiddles=zeros:512 --arg out=zeros:1024 --arg span=4
// One radix-2 stage of Stockham's FFT of N points, with N / 2 work-items. Launch it with span = 1, 2,
// ... N / 2, each time on the output before. twiddles[k] is exp(-2 pi i k / N).
kernel void stage(global const float2 *in, global const float2 *twiddles, global float2 *out, int span) {
  int i = get_global_id(0), pairs = get_global_size(0), k = i & (span - 1);
  float2 a = in[i], b = in[i + pairs], w = twiddles[k * (pairs / span)];
  float2 turned = (float2)(b.x * w.x - b.y * w.y, b.x * w.y + b.y * w.x);
  out[2 * i - k] = a + turned;
  out[2 * i - k + span] = a - turned;
}
