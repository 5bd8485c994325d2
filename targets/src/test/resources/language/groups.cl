#include "check.h"

#define SYNC barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

int reduced(local int *shared, int value) {
  int member = get_local_id(0);
  SYNC;
  shared[member] = value;
  for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
    SYNC;
    if (member < step) shared[member] += shared[member + step];
  }
  SYNC;
  return shared[0];
}

TEST {
  int member = get_local_id(0);
  IS(1, get_work_dim());
  IS(32, get_global_size(z));
  IS(2, get_num_groups(0));
  IS(1, get_global_size(1) * get_local_size(z + 2));
  IS(get_global_id(0), get_group_id(0) * get_local_size(0) + member);
  IS(120, reduced(shared, member));
  SYNC;
  shared[member] = member;
  SYNC;
  IS(15 - member, shared[15 - member]);
  SYNC;
  atomic_add(shared, 2);
  atomic_max(shared + 1, member);
  atomic_min((local uint *)shared + 2, -member);
  SYNC;
  IS(32, shared[0]);
  IS(15, shared[1]);
  IS(0, shared[2]);
  global int *first = scratch - member * 64;
  scratch[1] = member;
  SYNC;
  event_t copied = async_work_group_strided_copy(shared, first + 1, 16, 64, 0);
  wait_group_events(1, &copied);
  IS(member ^ 1, shared[member ^ 1]);
  IS(0, atomic_xchg(scratch + 2, 12));
  IS(12, atomic_sub(scratch + 2, 2));
  IS(10, atomic_and(scratch + 2, 6));
  IS(2, atomic_or(scratch + 2, 5));
  IS(7, atomic_xor(scratch + 2, 1));
  IS(6, atomic_cmpxchg(scratch + 2, 5, 9));
  IS(6, atomic_cmpxchg(scratch + 2, 6, 9));
  IS(9, atomic_dec(scratch + 2));
  IS(8, atom_inc(scratch + 2));
  IS(9, atomic_max((global uint *)scratch + 2, -1));
  IS(-1, scratch[2]);
  IS(1.5f, atomic_xchg((global float *)scratch + 3, 1.5f), as_float(scratch[3]));
  IS(1, atom_add((global long *)scratch + 2, 1L << 32), scratch[5]);
}
