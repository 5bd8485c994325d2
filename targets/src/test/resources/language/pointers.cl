#include "check.h"

constant short primes[] = {2, 3, 5, 7};
void swap(int *a, int *b) { int old = *a; *a = *b; *b = old; }
int corner(int rows[][3]) { return rows[1][2]; }
int sum(constant short *restrict p, constant short *end) {
  int total = 0;
  while (p != end) total += *p++;
  return total;
}

TEST {
  int a = I(1), b = 2, array[4] = {10, 20, 30, 40}, grid[2][3] = {1, 2, 3, 4, 5, 6};
  int *p = array + z, **indirect = &p, (*row)[3] = grid, *several[] = {&a, &b};
  IS(21, swap(&a, &b), a * 10 + b);
  IS(20, *++p);
  IS(20, *p++);
  IS(20, p[-1]);
  IS(40, 1[p]);
  IS(2, p - array);
  IS(-2, array - p);
  IS(1, p > array && p <= &array[2]);
  IS(10, *indirect -= 2, *p);
  IS(11, ++**indirect, array[0]);
  IS(5, row[z + 1][1]);
  IS(4, **(row + 1));
  IS(12, sizeof *row);
  IS(6, corner(grid));
  IS(8, *several[z + 1] = 8, b);
  IS(9, *(z ? &a : &b) = 9, b);
  IS(15, sum(primes + z + 1, primes + 4));
  IS(30, *(int *)((char *)array + 8));
  IS(30, *(int *)((size_t)array + 8));
  IS(20, ((uchar *)(void *)array)[z + 4]);
  IS(0, (size_t)scratch % 4);
  IS(1, (p = z ? p : 0) == NULL);
  IS(3, p ? *p : 3);
  global int *cell = scratch + 4;
  IS(6, cell[-1] = 6, scratch[z + 3]);
  IS(0x0600, ((global uchar *)cell)[1] = 6, *cell);
  IS(1.0f, cell[1] = 0x3f800000, ((global float *)cell)[z + 1]);
  volatile int watched = z;
  IS(2, watched++, ++watched);
}
