// A file of cases has one TEST, and in it one IS or SAME a line. Each file is run twice: with z a
// constant zero, which tests folding, and with z a zero that each work-item loads.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define TEST \
  void cases(global int *seen, global int *scratch, local int *shared, int z); \
  kernel void test(global int *seen, global int *scratch) { \
    local int shared[64]; \
    int item = get_global_id(0); \
    cases(seen + item * 256, scratch + item * 64, shared, FOLDED ? 0 : scratch[item * 64]); \
  } \
  void cases(global int *seen, global int *scratch, local int *shared, int z)

#define IS(expected, ...) seen[__LINE__] |= (__VA_ARGS__) == (expected) ? 1 : 2
#define SAME(expected, ...) IS(1, all((__VA_ARGS__) == (expected)))

// A number of a type, which is known only when folding.
#define AS(type, number) ((type)(z ? (type)z : (type)(number)))
#define I(number) AS(int, number)
#define F(number) AS(float, number)
