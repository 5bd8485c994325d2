// Stands in for the header that Intel's math functions include as "../imf.h".
#define SPIRV_OCL_BUILTIN(name, types, suffix) name
