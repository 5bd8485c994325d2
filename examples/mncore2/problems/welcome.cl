// MN-Core Challenge 1: add 1.
kernel void welcome(global const int *x, global int *y) {
  int i = get_global_id(0);
  y[i] = x[i] + 1;
}
