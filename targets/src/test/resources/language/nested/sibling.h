#define SIBLING 11
