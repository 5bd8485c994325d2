// One step of gradient descent for a perceptron with a hidden layer of ReLUs and a softmax.
// Matrices are row-major, and two-dimensional kernels run over columns, then rows.
//
//   lockstep compile perceptron.cl --kernel scores
#define BATCH 64
#define INPUTS 16
#define HIDDEN 32
#define CLASSES 16
#define RATE (0.5f / BATCH)

// The matrix unit needs to know how large its numbers get.
float within(float x, float most) {
  __builtin_assume(x >= -most && x <= most);
  return x;
}

kernel void hidden(global const float *x, global const float *w1, global const float *bias,
                   global float *h) {
  int j = get_global_id(0), i = get_global_id(1);
  float sum = bias[j];
  for (int k = 0; k < INPUTS; k++)
    sum += within(x[i * INPUTS + k], 2) * within(w1[k * HIDDEN + j], 4);
  h[i * HIDDEN + j] = fmax(sum, 0.0f);
}

kernel void scores(global const float *h, global const float *w2, global float *z) {
  int j = get_global_id(0), i = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < HIDDEN; k++)
    sum += within(h[i * HIDDEN + k], 16) * within(w2[k * CLASSES + j], 4);
  z[i * CLASSES + j] = sum;
}

kernel void softmax(global const float *z, global float *p) {
  int j = get_global_id(0), i = get_global_id(1);
  float most = -INFINITY, sum = 0;
  for (int k = 0; k < CLASSES; k++) most = fmax(most, z[i * CLASSES + k]);
  for (int k = 0; k < CLASSES; k++) sum += exp(z[i * CLASSES + k] - most);
  p[i * CLASSES + j] = exp(z[i * CLASSES + j] - most) / sum;
}

kernel void cross_entropy(global const float *p, global const float *wanted, global float *loss) {
  float sum = 0;
  for (int k = 0; k < BATCH * CLASSES; k++) sum -= wanted[k] * log(p[k]);
  loss[0] = sum / BATCH;
}

float error(global const float *p, global const float *wanted, int at) {
  return within(p[at], 1) - within(wanted[at], 1);
}

kernel void back(global const float *p, global const float *wanted, global const float *w2,
                 global const float *h, global float *blame) {
  int j = get_global_id(0), i = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < CLASSES; k++)
    sum += error(p, wanted, i * CLASSES + k) * within(w2[j * CLASSES + k], 4);
  blame[i * HIDDEN + j] = h[i * HIDDEN + j] > 0 ? sum : 0;
}

kernel void descend2(global const float *w2, global const float *h, global const float *p,
                     global const float *wanted, global float *next) {
  int j = get_global_id(0), i = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < BATCH; k++)
    sum += within(h[k * HIDDEN + i], 16) * error(p, wanted, k * CLASSES + j);
  next[i * CLASSES + j] = w2[i * CLASSES + j] - RATE * sum;
}

kernel void descend1(global const float *w1, global const float *x, global const float *blame,
                     global float *next) {
  int j = get_global_id(0), i = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < BATCH; k++)
    sum += within(x[k * INPUTS + i], 2) * within(blame[k * HIDDEN + j], 8);
  next[i * HIDDEN + j] = w1[i * HIDDEN + j] - RATE * sum;
}

kernel void descend_bias(global const float *bias, global const float *blame, global float *next) {
  int j = get_global_id(0);
  float sum = 0;
  for (int k = 0; k < BATCH; k++) sum += blame[k * HIDDEN + j];
  next[j] = bias[j] - RATE * sum;
}

kernel void copy(global const float *from, global float *to) {
  int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
  to[i] = from[i];
}
