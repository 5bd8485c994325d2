// Counts the steps until each point escapes: a loop that every work-item leaves at its own time.
#ifndef MOST_STEPS
#define MOST_STEPS 255
#endif

// The window is left, top, width and height.
kernel void mandelbrot(float4 window, global int *steps) {
  int column = get_global_id(0), row = get_global_id(1);
  float2 place = (float2)(column, row) / (float2)(get_global_size(0), get_global_size(1));
  float2 c = window.xy + place * window.zw;
  float2 z = 0;
  int count = 0;
  while (count < MOST_STEPS && dot(z, z) <= 4) {
    z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    count++;
  }
  steps[row * get_global_size(0) + column] = count;
}

// To step through it:
//   lockstep studio examples/kernels/mandelbrot.cl -- --target vc4 --global 16,16 --arg window=-2,-1,3,2 --arg steps=zeros:16x16
