// Kernels without inputs.
#ifndef FIRST
#define FIRST 1
#endif
#ifndef TEXT
#define TEXT "Hello, world!"
#endif

kernel void count_up(global uint *y) {
  int i = get_global_id(0);
  y[i] = FIRST + i;
}

constant char text[] = TEXT;

kernel void hello(global char *y) {
  int i = get_global_id(0);
  y[i] = text[i];
}
