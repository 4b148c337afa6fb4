// GCC, which nvcc uses, has this header; Clang has it only if its OpenMP runtime is installed.
#if __has_include_next(<omp.h>)
#include_next <omp.h>
#else
extern "C" {
int omp_get_max_threads();
int omp_get_num_procs();
int omp_get_num_threads();
int omp_get_thread_num();
double omp_get_wtime();
void omp_set_dynamic(int);
void omp_set_num_threads(int);
}
#endif
