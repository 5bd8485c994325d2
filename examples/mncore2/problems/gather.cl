// MN-Core Challenge 10: pick PICKS elements from each row of LENGTH.
#ifndef LENGTH
#define LENGTH 1024
#endif
#ifndef PICKS
#define PICKS 16
#endif

kernel void gather(global const double *table, global const ulong *index, global double *picked) {
  int i = get_global_id(0);
  __builtin_assume(index[i] < LENGTH);
  picked[i] = table[i / PICKS * LENGTH + index[i]];
}
