// Clang includes this cuRAND header in every file, but a Toolkit may come without cuRAND.
#if __has_include_next(<curand_mtgp32_kernel.h>)
#include_next <curand_mtgp32_kernel.h>
#endif
