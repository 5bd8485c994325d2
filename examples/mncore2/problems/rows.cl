// Kernels on the rows and columns of a matrix. Two-dimensional ones run over columns, then rows.
#ifndef ROWS
#define ROWS 256
#endif
#ifndef COLUMNS
#define COLUMNS 16
#endif

kernel void add_to_rows(global const float *x, global const float *v, global float *y) {
  int column = get_global_id(0), row = get_global_id(1);
  y[row * COLUMNS + column] = x[row * COLUMNS + column] + v[column];
}

kernel void subtract_per_row(global const float *x, global const float *v, global float *y) {
  int column = get_global_id(0), row = get_global_id(1);
  y[row * COLUMNS + column] = x[row * COLUMNS + column] - v[row];
}

kernel void divide_per_row(global const float *x, global const float *v, global float *y) {
  int column = get_global_id(0), row = get_global_id(1);
  float dividend = x[row * COLUMNS + column], divisor = v[row];
  __builtin_assume(dividend >= 1 && dividend <= 8 && divisor >= 1 && divisor <= 8);
  y[row * COLUMNS + column] = dividend / divisor;
}

kernel void one_hot(global const int *labels, global float *y) {
  int column = get_global_id(0), row = get_global_id(1);
  y[row * COLUMNS + column] = labels[row] == column ? 1.0f : 0.0f;
}

kernel void column_sums(global const float *x, global float *y) {
  int column = get_global_id(0);
  float sum = 0;
  for (int row = 0; row < ROWS; row++) sum += x[row * COLUMNS + column];
  y[column] = sum;
}

kernel void row_sums(global const float *x, global float *y) {
  int row = get_global_id(0);
  float sum = 0;
  for (int column = 0; column < COLUMNS; column++) sum += x[row * COLUMNS + column];
  y[row] = sum;
}

kernel void row_maxima(global const float *x, global float *y) {
  int row = get_global_id(0);
  float most = -INFINITY;
  for (int column = 0; column < COLUMNS; column++) most = fmax(most, x[row * COLUMNS + column]);
  y[row] = most;
}

kernel void square_sums(global const double *x, global double *y) {
  int row = get_global_id(0);
  double sum = 0;
  for (int column = 0; column < COLUMNS; column++) {
    double value = x[row * COLUMNS + column];
    sum += value * value;
  }
  y[row] = sum;
}
