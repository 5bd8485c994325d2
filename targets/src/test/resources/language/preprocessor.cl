#include "check.h"
#include "nested/once.h"
#include "nested/../nested/once.h"
#define HEADER "nested/named.h"
#include HEADER

#define ADD(a, b) ((a) + (b))
#define JOIN(a, b) a##b
#define JOINED(a, b) JOIN(a, b)
#define THREE(a, b, c) a##b##c
#define QUOTE(x) #x
#define QUOTED(x) QUOTE(x)
#define AFTER(x) QUOTE(1 x)
#define EMPTY
#define NOTHING()
#define SEVEN 7
#define APPLY(f, ...) f(__VA_ARGS__)
#define NAMED(rest...) ADD(rest)
#define OPTIONAL(first, ...) (first, ##__VA_ARGS__)
#define ALIAS ADD
#define SPLIT 1 + \
  2
#define COMMENTED /* over
  two lines */ 5
#
#if defined SEVEN && defined(ADD) && defined __LINE__ && !defined MISSING && MISSING == 0
#define DEFINED 1
#endif
#if 0
#error not compiled, so it needn't be C
#if 1 / 0
#endif
#elif SEVEN < 7
#define GROUP 1
#elif ADD(SEVEN, 1) == 8
#define GROUP 2
#else
#define GROUP 3
#endif
#if (1 << 40) > 0 && -1 > 0u && 'a' == 97 && (0 && 1 / 0) == 0 && (2 ? 3 : 4) == 3
#define WIDE 1
#endif
#define GONE 1
#undef GONE
#ifndef GONE
#define GONE 2
#endif
#pragma nobody knows this

TEST {
  int self = 3, ping = 4, ADD = 5, ab = 6;
#define self (self + 1)
#define ping pong
#define pong ping
  IS(11, defined_once());
  IS(12, NAMED_BY_MACRO);
  IS(3, ADD(1, 2));
  IS(6, ADD(ADD(1, 2), 3));
  IS(5, ADD((1, 2), 3));
  IS(5, ADD);
  IS(3, ALIAS(1, 2));
  IS(4, self);
  IS(5, ADD(self, 1));
  IS(4, ping);
  IS(6, JOIN(a, b));
  IS(12, JOIN(1, 2));
  IS(77, JOINED(SEVEN, SEVEN));
  IS(7, JOIN(SEV, EN));
  IS(1.5f, JOIN(1.5, f));
  IS(8, 1 JOIN(<, <) 3);
  IS(4, JOIN(, 4));
  IS(13, THREE(1, , 3));
  IS(3, THREE(, , 3));
  IS(6, sizeof QUOTE(SEVEN));
  IS('7', QUOTED(SEVEN)[0]);
  IS(6, sizeof QUOTE(  a  +   b ));
  IS(6, sizeof QUOTE("a\n"));
  IS(4, sizeof AFTER(2));
  IS(1, EMPTY 1 NOTHING());
  IS(9, APPLY(ADD, 4, 5));
  IS(9, NAMED(4, 5));
  IS(1, OPTIONAL(1));
  IS(2, OPTIONAL(1, 2));
  IS(3, SPLIT);
  IS(5, COMMENTED);
  IS(1, DEFINED);
  IS(2, GROUP);
  IS(1, WIDE);
  IS(2, GONE);
  IS(1, -__COUNTER__ + __COUNTER__);
  IS(120, CL_VERSION_1_2);
}
