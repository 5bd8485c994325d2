// Kernels that compare many pairs of whole numbers from 0 to MOST, in rows of N.
#ifndef T
#define T ulong
#endif

kernel void contains(global const T *a, global const T *b, global T *found) {
  int i = get_global_id(0);
  T any = 0;
  for (int k = 0; k < N; k++) {
    __builtin_assume(a[i] <= MOST && b[k] <= MOST);
    any |= a[i] == b[k];
  }
  found[i] = any;
}

kernel void inversions(global const T *a, global T *counts) {
  global const T *row = a + get_global_id(0) * N;
  T count = 0;
  for (int k = 0; k < N; k++) {
    for (int j = 0; j < k; j++) {
      __builtin_assume(row[j] <= MOST && row[k] <= MOST);
      count += row[j] > row[k];
    }
  }
  counts[get_global_id(0)] = count;
}
