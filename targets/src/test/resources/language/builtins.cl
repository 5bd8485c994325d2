#include "check.h"

TEST {
  float4 v = (float4)(1, 2, 2, 4) + z;
  IS(128, abs(AS(char, -128)));
  IS(255, abs_diff(AS(char, -128), (char)127));
  IS(255, add_sat(AS(uchar, 200), (uchar)100));
  IS(INT_MIN, sub_sat(I(-2), INT_MAX));
  IS(7, clz(AS(uchar, 1)));
  IS(16, popcount(AS(short, -1)));
  IS(0x81, rotate(AS(uchar, 0xc0), (uchar)1));
  IS(-1, mul_hi(AS(long, -1), 1L));
  IS(-254, upsample(AS(char, -1), (uchar)2));
  IS(17, mad24(I(3), 4, 5));
  SAME((int2)(0, 5), clamp((int2)(I(-3), 9), 0, 5));
  SAME((float4)(2, 2, 2, 4), max(v, 2.0f));
  SAME((float4)(0, 1, 1, 1), step(2.0f, v));
  IS(3, mix(F(2), 6.0f, 0.25f));
  IS(0.5f, smoothstep(F(0), 2.0f, 1.0f));
  IS(-1, sign(F(-3)));
  IS(0, sign(F(NAN)));
  IS(180, rint(degrees(F(M_PI_F))));
  IS(25, dot(v, v));
  IS(5, length(v));
  IS(5, distance(v.xy, (float2)(4, 6)));
  IS(0x5p100f, length((float2)(F(0x3p100f), 0x4p100f)));
  SAME((float2)(0, 1), normalize((float2)(z, 4)));
  SAME((float3)(0, 0, 1), cross((float3)(1, z, 0), (float3)(0, 1, 0)));
  SAME((float4)(2, -1, 0, 0), cross(v, (float4)(0, 0, 1, 9)));
  IS(1, isnan(F(NAN)));
  SAME((int2)(-1, 0), isinf((float2)(F(-INFINITY), 1)));
  SAME((long2)(0, -1), isnormal((double2)(AS(double, DBL_MIN / 2), 1)));
  IS(1, signbit(F(-0.0f)));
  IS(0, islessgreater(F(NAN), 1.0f));
  IS(1, any(v > 3));
  IS(0, all(v > 1));
  IS(2, select(1, 2, I(1)));
  SAME((int2)(1, 2), select((int2)(1), (int2)(2), (uint2)(I(1), 0x80000000)));
  IS(-2, bitselect(F(2), -1.0f, -0.0f));
  IS(2, convert_int_rte(F(2.5f)));
  IS(-3, convert_int_rtn(F(-2.5f)));
  SAME((uchar2)(0, 255), convert_uchar2_sat((float2)(F(-1), 300)));
  IS(0x1.000002p24f, convert_float_rtp(I(0x1000001)));
  IS(0x3c00c000, vstore_half2((float2)(F(-2), 1), 1, (global half *)scratch), scratch[1]);
  IS(-2, vload_half(2, (global half *)scratch));
  SAME((float3)(0, 0, -2), vloada_half3(0, (global half *)scratch));
}
