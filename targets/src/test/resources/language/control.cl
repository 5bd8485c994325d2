#include "check.h"

int first_square_above(int limit) {
  for (int i = 0;; i++)
    if (i * i > limit) return i;
}

int after_nested_return(int x, int *steps) {
  if (x < 10) {
    if (x < 5) return 1;
    ++*steps;
  }
  ++*steps;
  return 2;
}

#define STEP(n) r += n; if (n % 7 == 0) return -r; if (n % 11 == 0) goto late; if (n % 3 == 0) break;
#define CASE(n) case n: STEP(n)
#define TEN(t) CASE(t##0) CASE(t##1) CASE(t##2) CASE(t##3) CASE(t##4) CASE(t##5) CASE(t##6) CASE(t##7) CASE(t##8) CASE(t##9)

// So many cases are lowered in halves.
int long_switch(int x) {
  int r = 0;
  switch (x) { TEN(1) TEN(2) TEN(3) TEN(4) default: TEN(5) TEN(6) TEN(7) TEN(8) }
  r *= 2;
late:
  return r;
}

int long_switch_as_loop(int x) {
  int r = 0;
  for (int n = x < 10 || x > 89 ? 50 : x; n < 90; n++) { STEP(n) }
  r *= 2;
late:
  return r;
}

int fall_through(int x) {
  int r = 0;
  switch (x) {
    case 1: r += 1;
    case 2: r += 10; break;
    default: r += 100;
    case -3: { r += 1000; } break;
    case 4: return -1;
  }
  return r;
}

// The cases jump into the middle of a loop.
int unrolled_by_hand(int count) {
  int steps = 0, turns = (count + 2) / 3;
  switch (count % 3) {
    case 0: do { steps++;
    case 2: steps++;
    case 1: steps++; } while (--turns > 0);
  }
  return steps;
}

// The loop has two ways in.
int tangled(int x) {
  int trace = 0;
  if (x & 1) goto odd;
even:
  trace = trace * 10 + 2;
  if (--x <= 0) goto done;
odd:
  trace = trace * 10 + 1;
  if (--x > 0) goto even;
done:
  return trace;
}

int into_branch(int x) {
  int r = 1;
  if (x) goto inside;
  if (r == 0) {
    r = 5;
  inside:
    r += 10;
  } else {
    r += 100;
  }
  return r;
}

int collatz(int n) {
  int steps = 0;
  for (; n != 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
  return steps;
}

constant int collatz_steps[] = {0, 1, 7, 2, 5, 8, 16, 3};

TEST {
  int lane = get_global_id(0) % 8, steps = 0;
  IS(8, first_square_above(I(50)));
  IS(1, after_nested_return(I(3), &steps) + steps);
  IS(4, after_nested_return(I(7), &steps) + steps);
  IS(11, fall_through(I(1)));
  IS(1100, fall_through(I(9)));
  IS(1000, fall_through(I(-3)));
  IS(-1, fall_through(I(4)));
  IS(lane + 1, unrolled_by_hand(lane + 1));
  IS(121, tangled(I(3)));
  IS(2121, tangled(I(4)));
  IS(lane & 1 ? 11 : 101, into_branch(lane & 1));
  IS(collatz_steps[lane], collatz(lane + 1));
  IS(2, ({ int r = 0; if (!z) if (z) r = 1; else r = 2; r; }));
  IS(1, ({ int r = 0; do r++; while (z); r; }));
  IS(9, ({ int r = 0, i = 0; do { if (i % 2 == 0) continue; r += i; } while (++i < I(6)); r; }));
  IS(6, ({ int r = 0; for (int i = 0; i < I(4); i++) for (int j = 0;; j++) { if (j == i) break; r++; } r; }));
  IS(22, ({ int r = 0; for (int i = 0; i < I(4); i++) { switch (i & 1) { case 0: continue; case 1: r++; } r += 10; } r; }));
  IS(7, ({ int i, j; for (i = 0; i < 9; i++) for (j = 0; j < 9; j++) if (i * j == I(12) && i > 2) goto out; out:; i + j; }));
  IS(2, ({ int r = 0; switch (AS(long, 1L << 40)) { case 0: r = 1; break; case 1L << 40: r = 2; } r; }));
  IS(0, ({ int r = 0; switch (AS(uchar, 255)) { case -1: r = 1; } r; }));
  IS(99, ({ int same = 0; for (int x = I(0); x < 99; x++) same += long_switch(x) == long_switch_as_loop(x); same; }));
  IS(3, ({ int r = 0; _Pragma("unroll") for (int i = 0; i < 8; i++) { if (i == I(3)) break; r++; } r; }));
}
