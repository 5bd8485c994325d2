#include "check.h"

typedef float triple __attribute__((ext_vector_type(3)));
constant int4 table[] = {(int4)(1, 2, 3, 4), {5, 6, 7, 8}};
float2 swapped(float2 v) { return v.yx; }

TEST {
  int4 v = (int4)(1, 2, 3, 4) + z;
  int16 wide = (int16)(v, v + 4, (int8)(v + 8, v + 12));
  SAME((int4)(4, 3, 2, 1), v.wzyx);
  SAME((int3)(1, 1, 3), v.xxz);
  SAME((int2)(11, 16), wide.sAf);
  SAME((int2)(3, 4), v.hi);
  SAME((int2)(2, 4), v.odd);
  IS(13, wide.hi.even.hi.lo);
  IS(3, v[z + 2]);
  IS(7, table[z + 1].z);
  IS(6, (v * 2).z);
  IS(2, (int4)(1, 2, 3, 4).y);
  SAME((int4)(2, 1, 2, 9), (int4)(v.y, v.lo, 9));
  SAME((float2)(2, 1), swapped((float2)(F(1), 2)));
  SAME((int4)(-1, -1, 0, 0), v < 3);
  SAME((char2)(0, -1), (uchar2)(I(1), 200) > (uchar2)(100));
  SAME((long2)(-1, 0), (double2)(F(1), NAN) == (double2)(1, NAN));
  SAME((int4)(0, -1, 0, 0), !(v - 2));
  SAME((int4)(0, 0, -1, -1), (v - 1) && (v - 2));
  SAME((int4)(1, 2, -3, -4), v < 3 ? v : -v);
  SAME((int2)(6, 5), (int2)(I(1), INT_MIN) ? (int2)(5) : (int2)(6));
  SAME((int4)(2, 4, 8, 16), (int4)(1) << v);
  SAME((uchar2)(2, 0), (uchar2)(I(1), 128) << (uchar2)(9));
  SAME((uchar2)(44, 2), (uchar2)(I(200), 1) + (uchar2)(100, 1));
  SAME((ulong2)(ULONG_MAX), ~(ulong2)(z));
  SAME((float4)(0.5f, 1, 1.5f, 2), convert_float4(v) / 2);
  SAME((uchar4)(4, 3, 2, 1), as_uchar4(I(0x01020304)));
  IS(0x200000001, as_long(v.lo));
  SAME((int3)(1, 2, 3), as_int3(v));
  IS(16, sizeof(triple));
  IS(4, vec_step(short3));
  IS(128, __alignof__(long16));
  SAME((int4)(1, 20, 3, 10), v.wy = (int2)(10, 20), v);
  SAME((int4)(1, 21, 4, 10), v.yz++, v);
  SAME((int4)(1, 21, 7, 10), v.hi.x += 3, v);
  SAME((int4)(21, 1, 7, 10), v.xy = v.yx, v);
  SAME((int4)(21, 5, 7, 10), v[z + 1] = 5, v);
  SAME((int4)(8), v = 8);
  SAME((int3)(8, 0, 0), vstore4(v, 1, scratch), vload3(2, scratch + 1));
  IS(8, ((global int4 *)scratch)[1].w);
  IS(3, ((global int4 *)scratch)[1].y = 3, scratch[5]);
  SAME((int2)(16, 2), shuffle(wide, (uint2)(I(15), 17)));
  SAME((int4)(1, 8, 2, 8), shuffle2(wide.s01, v.lo, (uint4)(z, 2, 5, 7)));
}
