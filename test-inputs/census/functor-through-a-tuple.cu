// The store goes through a zipped reference.
#include <thrust/iterator/zip_iterator.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>

struct Add {
  template <class Tuple> __device__ void operator()(Tuple t) const {
    thrust::get<1>(t) += thrust::get<0>(t);  // expect: missing-sync
  }
};
template <class Zip> void addAll(Zip first, int n) { thrust::for_each(thrust::device, first, first + n, Add{}); }
void run(int* a, int n) { addAll(thrust::make_zip_iterator(a, a + 1), n); }
