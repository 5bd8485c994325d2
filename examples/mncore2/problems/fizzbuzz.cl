// MN-Core Challenge 23: replace the multiples of two numbers by marks.
#ifndef FIZZ
#define FIZZ 3
#endif
#ifndef BUZZ
#define BUZZ 5
#endif

kernel void fizzbuzz(global const uint *x, global uint *y) {
  int i = get_global_id(0);
  uint n = x[i];
  __builtin_assume(n >= 1 && n <= 32768);
  bool fizz = n % FIZZ == 0, buzz = n % BUZZ == 0;
  y[i] = fizz && buzz ? 0xFFFFBBBB : fizz ? 0xFFFF : buzz ? 0xBBBB : n;
}
