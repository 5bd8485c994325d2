// Which products are fused with a sum. Whether the fused form rounds once is the machine's choice,
// so each case compares with a sum that is plainly fused, or with one that cannot be.
#include "check.h"

float fused(float x, float y, float c) { return x * y + c; }

#pragma OPENCL FP_CONTRACT OFF
float apart(float x, float y, float c) { return x * y + c; }

float switched_on(float x, float y, float c) {
#pragma OPENCL FP_CONTRACT ON
  return x * y + c;
}

float still_off(float x, float y, float c) { return x * y + c; }
#pragma OPENCL FP_CONTRACT DEFAULT

TEST {
  float x = F(0x1.001p0f), c = F(0x1.002p0f), sum = -c, product = x * x;
  float once = fused(x, x, -c);
  IS(0, apart(x, x, -c));
  IS(0, still_off(x, x, -c));
  IS(once, switched_on(x, x, -c));
  IS(once, x * x - c);
  IS(-once, c - x * x);
  IS(once, -c + (x * x));
  IS(once, sum += x * x);
  IS(0, product - c);
  IS(once, x * x - c * F(1));
  IS(0, c * F(1) - x * x);
  IS(0, x * x - (double)c);
  IS(0, 0x1.001p0f * 0x1.001p0f - c);
  IS(0, (z ? 0 : x * x) - c);
  IS(once, ((float2)(x) * x - c).y);
}
