#include "check.h"

typedef int Number, *Pointer, Row[3];
typedef int Number;
typedef enum Colour { RED, GREEN, } Colour;
int later(int);
extern constant int table[];
constant int table[] = {4, 5};
int second(const int pair[static 2]) { return pair[1]; }
static inline __attribute__((always_inline)) int (bracketed)(const int x) { return x + 1; }
void nothing() { return; }
char narrowed(int x) { return x; }
__attribute__((overloadable)) int kind(int x) { return 1; }
__attribute__((overloadable)) int kind(float x) { return 2; }
__attribute__((overloadable)) int kind(float2 x) { return 3; }
typedef struct { int length; } Text;
__attribute__((overloadable)) int max(Text a, Text b) { return max(a.length, b.length); }

TEST {
  Row row = {1, 2, I(3)};
  Pointer pointer = row;
  enum Colour colour = GREEN;
  Text brief = {1}, lengthy = {I(9)};
  IS(3, pointer[2]);
  IS(1, colour);
  IS(5, table[z + 1]);
  IS(2, second(row));
  IS('c', __func__[z]);
  IS(3, sizeof "\u00e9");
  IS(6, later(I(3)));
  IS(6, later(F(3.9f)));
  IS(4, bracketed(I(3)));
  IS(1, nothing(), 1);
  IS(1, narrowed(I(257)));
  IS(1, kind(AS(char, 1)));
  IS(2, kind(F(1)));
  IS(3, kind((float2)(z)));
  IS(9, max(brief, lengthy));
  IS(5, ({ int Number = I(5); Number; }));
  IS(1, ({ int x = I(1); { int x = 2; x++; } x; }));
  IS(8, ({ struct Own { int a, b; }; sizeof(struct Own); }));
  IS(2, ({ __typeof__(AS(short, 1)) x; sizeof x; }));
  IS(8, ({ unsigned long int typedef Wide; sizeof(Wide); }));
}

int later(int x) { return 2 * x; }
