// Kokkos's small types, mathematics, atomics and reducers.
#pragma clang system_header

namespace Kokkos {

using ::acos, ::asin, ::atan, ::atan2, ::cbrt, ::ceil, ::cos, ::cosh, ::erf, ::erfc, ::exp, ::fabs,
    ::floor, ::fmax, ::fmin, ::fmod, ::log, ::log10, ::log2, ::pow, ::printf, ::round, ::sin,
    ::sinh, ::sqrt, ::tan, ::tanh;
using std::abs, std::isfinite, std::isinf, std::isnan, std::make_pair, std::max, std::min,
    std::pair;

using std::clamp, std::exp2, std::expm1, std::fma, std::hypot, std::log1p, std::tgamma, std::trunc;

template <class T>
KOKKOS_FUNCTION constexpr void kokkos_swap(T& a, T& b) {
  T first = a;
  a = b;
  b = first;
}

namespace numbers {
template <class T>
constexpr T pi_v = 3.141592653589793238L;
constexpr double pi = pi_v<double>, e = 2.718281828459045235, sqrt2 = 1.414213562373095049;
}  // namespace numbers

namespace Experimental {
template <class T>
constexpr T finite_max_v = std::numeric_limits<T>::max();
template <class T>
constexpr T finite_min_v = std::numeric_limits<T>::lowest();
template <class T>
constexpr T epsilon_v = std::numeric_limits<T>::epsilon();
template <class T>
constexpr T infinity_v = std::numeric_limits<T>::infinity();
}  // namespace Experimental

template <class T, size_t N>
struct Array {
  T elements[N];
  KOKKOS_FUNCTION constexpr T& operator[](size_t i) { return elements[i]; }
  KOKKOS_FUNCTION constexpr const T& operator[](size_t i) const { return elements[i]; }
  KOKKOS_FUNCTION constexpr T* data() { return elements; }
  KOKKOS_FUNCTION static constexpr size_t size() { return N; }
};

#define CUDA_RACE_LINT_ATOMIC(name)                                      \
  template <class T>                                                     \
  KOKKOS_FUNCTION void atomic_##name(T*, __cuda_race_lint::Value<T>);    \
  template <class T>                                                     \
  KOKKOS_FUNCTION T atomic_fetch_##name(T*, __cuda_race_lint::Value<T>); \
  template <class T>                                                     \
  KOKKOS_FUNCTION T atomic_##name##_fetch(T*, __cuda_race_lint::Value<T>);
CUDA_RACE_LINT_ATOMIC(add)
CUDA_RACE_LINT_ATOMIC(sub)
CUDA_RACE_LINT_ATOMIC(mul)
CUDA_RACE_LINT_ATOMIC(div)
CUDA_RACE_LINT_ATOMIC(min)
CUDA_RACE_LINT_ATOMIC(max)
CUDA_RACE_LINT_ATOMIC(and)
CUDA_RACE_LINT_ATOMIC(or)
CUDA_RACE_LINT_ATOMIC(xor)
#undef CUDA_RACE_LINT_ATOMIC

#define CUDA_RACE_LINT_ATOMIC(name) \
  template <class T>                \
  KOKKOS_FUNCTION T atomic_##name(T*);
CUDA_RACE_LINT_ATOMIC(inc)
CUDA_RACE_LINT_ATOMIC(dec)
CUDA_RACE_LINT_ATOMIC(increment)
CUDA_RACE_LINT_ATOMIC(decrement)
CUDA_RACE_LINT_ATOMIC(fetch_inc)
CUDA_RACE_LINT_ATOMIC(fetch_dec)
CUDA_RACE_LINT_ATOMIC(load)
#undef CUDA_RACE_LINT_ATOMIC

template <class T>
KOKKOS_FUNCTION void atomic_store(T*, __cuda_race_lint::Value<T>);
template <class T>
KOKKOS_FUNCTION T atomic_exchange(T*, __cuda_race_lint::Value<T>);
template <class T>
KOKKOS_FUNCTION T atomic_compare_exchange(T*, __cuda_race_lint::Value<T>,
                                          __cuda_race_lint::Value<T>);

template <class = void>
KOKKOS_FUNCTION constexpr void memory_fence() {
  __threadfence();
}

namespace Impl {

/// An element of a view with the trait `Atomic`, or of a `ScatterView`.
template <class T>
struct AtomicElement {
  T* address;
  KOKKOS_FUNCTION constexpr operator T() const { return atomic_load(address); }
  KOKKOS_FUNCTION constexpr void operator=(T value) const { atomic_store(address, value); }
  KOKKOS_FUNCTION constexpr T operator+=(T value) const { return atomic_add_fetch(address, value); }
  KOKKOS_FUNCTION constexpr T operator-=(T value) const { return atomic_sub_fetch(address, value); }
  KOKKOS_FUNCTION constexpr T operator*=(T value) const { return atomic_mul_fetch(address, value); }
  KOKKOS_FUNCTION constexpr T operator|=(T value) const { return atomic_or_fetch(address, value); }
  KOKKOS_FUNCTION constexpr T operator++() const { return *this += 1; }
  KOKKOS_FUNCTION constexpr T operator--() const { return *this -= 1; }
  KOKKOS_FUNCTION constexpr T operator++(int) const { return atomic_fetch_add(address, 1); }
  KOKKOS_FUNCTION constexpr T operator--(int) const { return atomic_fetch_sub(address, 1); }
};

template <class T>
struct Reducer {
  using value_type = T;
  T* result;
  KOKKOS_FUNCTION constexpr Reducer(T& value) : result(&value) {}
  template <class View, class = typename View::HostMirror>
  KOKKOS_FUNCTION constexpr Reducer(const View& view) : result(view.data()) {}
  KOKKOS_FUNCTION constexpr T& reference() const { return *result; }
  KOKKOS_FUNCTION void join(T&, const T&) const;
};

}  // namespace Impl

#define CUDA_RACE_LINT_REDUCER(Name) \
  template <class T, class = void>   \
  struct Name : Impl::Reducer<T> {   \
    using Impl::Reducer<T>::Reducer; \
  };                                 \
  template <class T>                 \
  Name(T&) -> Name<T>;
CUDA_RACE_LINT_REDUCER(Sum)
CUDA_RACE_LINT_REDUCER(Prod)
CUDA_RACE_LINT_REDUCER(Min)
CUDA_RACE_LINT_REDUCER(Max)
CUDA_RACE_LINT_REDUCER(LAnd)
CUDA_RACE_LINT_REDUCER(LOr)
#undef CUDA_RACE_LINT_REDUCER

template <class T>
struct reduction_identity {
  KOKKOS_FUNCTION static T sum(), prod(), min(), max();
};

}  // namespace Kokkos
