// Work-items, barriers, atomics and copies.

#define BY_DIMENSION(query, beyond) \
  (uint)(d == 0 ? query(0) : d == 1 ? query(1) : d == 2 ? query(2) : beyond)

uint get_work_dim() { return __builtin_work_dim(0); }
size_t get_global_id(uint d) { return BY_DIMENSION(__builtin_global_id, 0); }
size_t get_local_id(uint d) { return BY_DIMENSION(__builtin_local_id, 0); }
size_t get_group_id(uint d) { return BY_DIMENSION(__builtin_group_id, 0); }
size_t get_global_offset(uint d) { return BY_DIMENSION(__builtin_global_offset, 0); }
size_t get_global_size(uint d) { return BY_DIMENSION(__builtin_global_size, 1); }
size_t get_local_size(uint d) { return BY_DIMENSION(__builtin_local_size, 1); }
size_t get_num_groups(uint d) { return (int)get_global_size(d) / (int)get_local_size(d); }

// A sub-group is eight work-items with consecutive local ids.
uint get_max_sub_group_size() { return 8; }
uint get_sub_group_local_id() {
  return (get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2))) & 7;
}
__number T sub_group_shuffle(T x, uint lane) {
  union { T whole; uint words[2]; } sent = {.words = {0, 0}};
  sent.whole = x;
  sent.words[0] = __builtin_shuffle(sent.words[0], lane);
  if (sizeof(T) > 4) sent.words[1] = __builtin_shuffle(sent.words[1], lane);
  return sent.whole;
}

void barrier(cl_mem_fence_flags flags) { __builtin_barrier(); }
// No pass reorders the stores of a work-item with its atomics or its volatile accesses.
void mem_fence(cl_mem_fence_flags flags) {}
void read_mem_fence(cl_mem_fence_flags flags) {}
void write_mem_fence(cl_mem_fence_flags flags) {}
void prefetch(const void *p, size_t count) {}
long __builtin_expect(long value, long likely) { return value; }

__word T atomic_add(volatile T *p, T x) { return __builtin_atomic_add(p, x); }
__word T atomic_sub(volatile T *p, T x) { return __builtin_atomic_add(p, -x); }
__word T atomic_inc(volatile T *p) { return __builtin_atomic_add(p, (T)1); }
__word T atomic_dec(volatile T *p) { return __builtin_atomic_add(p, (T)-1); }
__word T atomic_and(volatile T *p, T x) { return __builtin_atomic_and(p, x); }
__word T atomic_or(volatile T *p, T x) { return __builtin_atomic_or(p, x); }
__word T atomic_xor(volatile T *p, T x) { return __builtin_atomic_xor(p, x); }
__word T atomic_min(volatile T *p, T x) { return IS_SIGNED(T) ? __builtin_atomic_min(p, x) : __builtin_atomic_umin(p, x); }
__word T atomic_max(volatile T *p, T x) { return IS_SIGNED(T) ? __builtin_atomic_max(p, x) : __builtin_atomic_umax(p, x); }
__word T atomic_cmpxchg(volatile T *p, T expected, T x) { return __builtin_atomic_compare_exchange(p, expected, x); }
__word T atomic_xchg(volatile T *p, T x) { return __builtin_atomic_exchange(p, x); }
float atomic_xchg(volatile float *p, float x) { return as_float(__builtin_atomic_exchange(p, as_int(x))); }

// Each work-item copies its share at once, so waiting for a copy is waiting for the others.
#define SHARE(i, count) \
  int size = get_local_size(0) * get_local_size(1) * get_local_size(2); \
  int first = get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)); \
  for (int i = first; i < (count); i += size)

__number event_t async_work_group_copy(V *to, const V *from, size_t count, event_t event) {
  SHARE(i, count) to[i] = from[i];
  return event;
}

__number event_t __gather_copy(V *to, const V *from, size_t count, size_t stride, event_t event) {
  SHARE(i, count) to[i] = from[i * stride];
  return event;
}

__number event_t __scatter_copy(V *to, const V *from, size_t count, size_t stride, event_t event) {
  SHARE(i, count) to[i * stride] = from[i];
  return event;
}

void wait_group_events(int count, const void *events) { __builtin_barrier(); }
