// MN-Core Challenge 3: add two arrays.
kernel void sum(global const int *a, global const int *b, global int *c) {
  int i = get_global_id(0);
  c[i] = a[i] + b[i];
}
