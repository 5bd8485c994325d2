#include "check.h"

float unfused(float x, float y, float c) {
#pragma OPENCL FP_CONTRACT OFF
  return x * y + c;
}

TEST {
  IS(0x3e99999a, as_int(F(0.1f) + 0.2f));
  IS(0x3fd3333333333334, as_long(AS(double, 0.1) + 0.2));
  IS(0x3eaaaaab, as_int(1 / F(3)));
  IS(8, sizeof(F(1) * 2.0));
  IS(4, sizeof(F(1) * 2L));
  IS(12, 0x1.8p3f);
  IS(150, 1.5e2);
  IS(0.5f, .5F);
  IS(INT_MIN, as_int(-F(0)));
  IS(0, as_int(F(-0.0f) + 0));
  IS(1, as_int(F(FLT_MIN) * 0x1p-23f));
  IS(INFINITY, F(FLT_MAX) * 2);
  IS(0, F(NAN) == F(NAN));
  IS(1, F(NAN) != F(NAN));
  IS(0, F(NAN) >= 1 || F(NAN) < 1);
  IS(0, !F(NAN));
  IS(1, !F(-0.0f));
  IS(-2, (int)F(-2.9f));
  IS(3000000000u, (uint)F(3e9f));
  IS(0xc000000000000000, (ulong)AS(double, 0x1.8p63));
  IS(0x1p32f, (float)AS(uint, -1));
  IS(4294967295.0, (double)AS(uint, -1));
  IS(0x1.000002p63f, (float)AS(ulong, 0x8000008000000001));
  IS(0x1.000002p60f, (float)AS(long, 0x1000001000000001));
  IS(16777216, (int)(float)I(16777217));
  IS(0, unfused(F(0x1.001p0f), 0x1.001p0f, -0x1.002p0f));
  IS(0x1p-24f, fma(F(0x1.001p0f), 0x1.001p0f, -0x1.002p0f));
  IS(0x40490fdb, as_int(M_PI_F));
  float x = F(1.5f);
  IS(2.5f, ++x);
  IS(2.5f, x--);
  IS(4.5f, x *= 3);
}
