// Hue, saturation and value to red, green and blue, with the cases that Python's colorsys has.
// This is also problem 25 of the MN-Core Challenge.
// Launch one work-item for each colour. Both arrays have three floats a colour; the hue is from 0
// up to but not including 1, and the other two are from 0 to 1.
kernel void hsv_to_rgb(global const float *hsv, global float *rgb) {
  int colour = get_global_id(0);
  float h = hsv[3 * colour], s = hsv[3 * colour + 1], v = hsv[3 * colour + 2];
  __builtin_assume(h >= 0 && h < 1 && s >= 0 && s <= 1 && v >= 0 && v <= 1);
  float3 result = v;
  if (s != 0) {
    int sector = (int)(h * 6);
    float f = h * 6 - sector;
    float p = v * (1 - s);
    float q = v * (1 - s * f);
    float t = v * (1 - s * (1 - f));
    switch (sector % 6) {
      case 0: result = (float3)(v, t, p); break;
      case 1: result = (float3)(q, v, p); break;
      case 2: result = (float3)(p, v, t); break;
      case 3: result = (float3)(p, q, v); break;
      case 4: result = (float3)(t, p, v); break;
      case 5: result = (float3)(v, p, q); break;
    }
  }
  vstore3(result, colour, rgb);
}

// To step through it:
//   lockstep studio examples/showcase/hsv.cl -- --target mncore2 --global 32 --testcase ../mncore2/hsv/testcase.vsm
