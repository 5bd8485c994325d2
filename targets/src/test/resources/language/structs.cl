#include "check.h"

typedef struct { char tag; double weight; short pair[2]; } Item;
struct Node { struct Node *next; int value; };
struct Nested { Item items[2]; union { int whole; uchar bytes[4]; }; };
union Bits { float real; uint word; ushort2 halves; };
struct __attribute__((packed)) Packed { char tag; int value; };
struct Spaced { char tag; int value __attribute__((aligned(16))); };
typedef struct { float x, y, z, w; } Quad __attribute__((aligned(16)));
struct Holder { char tag; Quad quad; Quad *pointer; char end; };
struct WithVector { char tag; float3 v; };

Item doubled(Item item) {
  item.weight *= 2;
  return item;
}

TEST {
  IS(24, sizeof(Item));
  IS(56, sizeof(struct Nested));
  IS(5, sizeof(struct Packed));
  IS(32, sizeof(struct Spaced));
  IS(48, sizeof(struct Holder));
  IS(32, sizeof(struct WithVector));
  IS(4, sizeof(union Bits));
  Item item = {'a', I(2), {3, 4}}, copy = item;
  IS(4, item.pair[z + 1]);
  IS(4, doubled(item).weight);
  IS(3, doubled(item).pair[z]);
  IS(2, item.weight);
  IS('a', item.tag = 'b', copy.tag);
  IS('b', (z ? copy : item).tag);
  IS('b', (copy = item).tag);
  struct Node last = {0, I(7)}, first = {&last, 1};
  IS(7, first.next->value);
  IS(1, !first.next->next);
  struct Nested nested = {{item, copy}, {I(0x01020304)}};
  IS(3, nested.bytes[z + 1]);
  IS(9, nested.items[z + 1].pair[z] = 9, nested.items[1].pair[0]);
  union Bits bits = {F(1)};
  IS(0x3f800000, bits.word);
  IS(2, bits.halves.y = 0x4000, bits.real);
  global struct Packed *packed = (global struct Packed *)scratch;
  IS(0x0201, packed[1].value = I(0x02010000), scratch[2]);
  IS(0x02010000, packed[z + 1].value);
  global Item *stored = (global Item *)scratch + 1;
  IS(0x40003, *stored = item, scratch[10]);
  IS(2, copy = stored[z], copy.weight);
}
