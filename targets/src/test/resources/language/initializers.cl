#include "check.h"

typedef struct { int x, y; } Point;
typedef struct { Point ends[2]; char name[4]; } Line;
constant int size = 2 + 1;
constant float weights[] = {1, 1 / 2.0f, M_PI_F, -INFINITY};
constant Line lines[] = {{{{1, 2}, {3, 4}}, "ab"}, 5, 6, 7, 8, "cd"};
constant union { uint word; float real; } one = {0x3f800000};
constant char greeting[] = "h" "i\0!";
constant uchar sparse[] = {[4] = 1, 2, [1] = 300 - 256};
_Static_assert(sizeof lines == 40, "two lines");

TEST {
  IS(16, sizeof weights);
  IS(0.5f, weights[z + 1]);
  IS(7, lines[z + 1].ends[1].x);
  IS('b', lines[z].name[1]);
  IS(1, one.real);
  IS(5, sizeof greeting);
  IS('!', greeting[z + 3]);
  IS(6, sizeof sparse);
  IS(44, sparse[z + 1]);
  IS('c', "abc"[z + 2]);
  int partial[5] = {I(1), 2,}, matrix[2][3] = {{1}, {2, I(3)}}, flat[][2] = {1, 2, 3};
  IS(0, partial[z + 4]);
  IS(3, matrix[1][z + 1]);
  IS(0, matrix[z][2]);
  IS(16, sizeof flat);
  int large[200] = {[150] = I(4)};
  IS(4, large[z + 150] + large[199] + large[z]);
  Line line = {.ends[1].y = I(9), .name = {'x'}, .ends[0] = {.y = 1}};
  IS(10, line.ends[1].y + line.ends[0].y + line.ends[z].x);
  Line continued = {.ends[0].y = 1, 2, I(3)};
  IS(3, continued.ends[1].y);
  IS(4, (Point){3, I(4)}.y);
  IS(6, ((int[]){5, 6})[z + 1]);
  int braced = {I(3)}, sized[size];
  IS(3, braced);
  IS(12, sizeof sized);
  char text[8] = "hey";
  IS('y', text[z + 2] + text[7]);
  int total = 0;
  for (int i = 0; i < I(3); i++) {
    int fresh[2] = {1};
    total += fresh[1] += 2;
  }
  IS(6, total);
}
