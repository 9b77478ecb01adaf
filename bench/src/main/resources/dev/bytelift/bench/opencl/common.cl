// Stands in front of each floor. The host defines LANES and the sizes, and GPU, NVIDIA and EXACT where they hold.
#ifdef EXACT
#pragma OPENCL FP_CONTRACT OFF
#endif

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)
#define UNROLL _Pragma("unroll")

typedef PASTE(float, LANES) floats;
typedef PASTE(int, LANES) ints;

// Divergent code: a GPU's item takes one case at a time, and a CPU's item eight, under a mask.
#ifdef GPU
#define CASES 1
#define CASE_NUMBERS 0
#define ANY(condition) (condition)
#define to_real convert_float
#define to_whole convert_int
typedef float real;
typedef int whole;
#else
#define CASES 8
#define CASE_NUMBERS (int8)(0, 1, 2, 3, 4, 5, 6, 7)
#define ANY(condition) any(condition)
#define to_real convert_float8
#define to_whole convert_int8
typedef float8 real;
typedef int8 whole;
#endif
