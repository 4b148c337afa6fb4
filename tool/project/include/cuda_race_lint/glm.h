// A stand-in for GLM's vectors and matrices, for trees whose submodule is not checked out. Layouts
// are the real ones, and all is constexpr, so that the analysis sees each access.
#pragma once
#pragma clang system_header

namespace glm {

using length_t = int;
using uint = unsigned;
enum qualifier { highp, mediump, lowp, defaultp = highp };

template <int N, class T>
struct Components;
template <class T>
struct Components<2, T> {
  union {
    T x, r;
  };
  union {
    T y, g;
  };
};
template <class T>
struct Components<3, T> {
  union {
    T x, r;
  };
  union {
    T y, g;
  };
  union {
    T z, b;
  };
};
template <class T>
struct Components<4, T> {
  union {
    T x, r;
  };
  union {
    T y, g;
  };
  union {
    T z, b;
  };
  union {
    T w, a;
  };
};

template <int N, class T, qualifier = defaultp>
struct vec : Components<N, T> {
  using value_type = T;
  vec() = default;
  constexpr explicit vec(T all) {
    for (int i = 0; i < N; ++i) (*this)[i] = all;
  }
  template <class... U, std::enable_if_t<sizeof...(U) == N, int> = 0>
  constexpr vec(U... values) : Components<N, T>{{T(values)}...} {}
  template <int M, class U, std::enable_if_t<(M >= N), int> = 0>
  constexpr vec(const vec<M, U>& other) {
    for (int i = 0; i < N; ++i) (*this)[i] = T(other[i]);
  }
  template <class U>
  constexpr vec(const vec<N - 1, U>& front, T last) {
    for (int i = 0; i < N - 1; ++i) (*this)[i] = T(front[i]);
    (*this)[N - 1] = last;
  }
  static constexpr int length() { return N; }
  constexpr T& operator[](int i) { return reinterpret_cast<T*>(this)[i]; }
  constexpr const T& operator[](int i) const { return reinterpret_cast<const T*>(this)[i]; }
};

template <int C, int R, class T, qualifier = defaultp>
struct mat {
  using value_type = T;
  vec<R, T> columns[C];
  mat() = default;
  constexpr explicit mat(T diagonal) {
    for (int i = 0; i < C * R; ++i) columns[i / R][i % R] = i / R == i % R ? diagonal : T();
  }
  template <class... U, std::enable_if_t<sizeof...(U) == C * R, int> = 0>
  constexpr mat(U... values) {
    const T all[] = {T(values)...};
    for (int i = 0; i < C * R; ++i) columns[i / R][i % R] = all[i];
  }
  template <class... U, std::enable_if_t<sizeof...(U) == C, int> = 0>
  constexpr mat(const vec<R, U>&... given) : columns{given...} {}
  template <int C2, int R2, class U>
  constexpr mat(const mat<C2, R2, U>& other) {
    for (int i = 0; i < C * R; ++i) {
      columns[i / R][i % R] = i / R < C2 && i % R < R2 ? T(other[i / R][i % R]) : T(i / R == i % R);
    }
  }
  constexpr vec<R, T>& operator[](int i) { return columns[i]; }
  constexpr const vec<R, T>& operator[](int i) const { return columns[i]; }
};

template <class T>
using Scalar = __cuda_race_lint::Value<T>;

#define CUDA_RACE_LINT_EACH(count, value)           \
  for (int i = 0; i < (count); ++i) a[i] = (value); \
  return a;
#define CUDA_RACE_LINT_BINARY(name, value)        \
  template <int N, class T>                       \
  constexpr auto name(vec<N, T> a, vec<N, T> b) { \
    CUDA_RACE_LINT_EACH(N, value)                 \
  }                                               \
  template <int N, class T>                       \
  constexpr auto name(vec<N, T> a, Scalar<T> b) { \
    return name(a, vec<N, T>(b));                 \
  }                                               \
  template <int N, class T>                       \
  constexpr auto name(Scalar<T> a, vec<N, T> b) { \
    return name(vec<N, T>(a), b);                 \
  }
#define CUDA_RACE_LINT_OPERATOR(op)                         \
  CUDA_RACE_LINT_BINARY(operator op, a[i] op b[i])          \
  template <int C, int R, class T>                          \
  constexpr auto operator op(mat<C, R, T> a, Scalar<T> b) { \
    CUDA_RACE_LINT_EACH(C, a[i] op b)                       \
  }                                                         \
  template <int C, int R, class T>                          \
  constexpr auto operator op(Scalar<T> b, mat<C, R, T> a) { \
    CUDA_RACE_LINT_EACH(C, b op a[i])                       \
  }                                                         \
  template <int N, class T, class B>                        \
  constexpr auto& operator op## = (vec<N, T> & a, B b) {    \
    return a = a op b;                                      \
  }                                                         \
  template <int C, int R, class T, class B>                 \
  constexpr auto& operator op## = (mat<C, R, T> & a, B b) { \
    return a = a op b;                                      \
  }
#define CUDA_RACE_LINT_UNARY(name)       \
  using ::name;                          \
  template <int N, class T>              \
  constexpr auto name(vec<N, T> a) {     \
    CUDA_RACE_LINT_EACH(N, ::name(a[i])) \
  }

CUDA_RACE_LINT_OPERATOR(+)
CUDA_RACE_LINT_OPERATOR(-)
CUDA_RACE_LINT_OPERATOR(*)
CUDA_RACE_LINT_OPERATOR(/)
CUDA_RACE_LINT_BINARY(min, a[i] < b[i] ? a[i] : b[i])
CUDA_RACE_LINT_BINARY(max, a[i] < b[i] ? b[i] : a[i])
CUDA_RACE_LINT_UNARY(abs)
CUDA_RACE_LINT_UNARY(acos)
CUDA_RACE_LINT_UNARY(atan)
CUDA_RACE_LINT_UNARY(ceil)
CUDA_RACE_LINT_UNARY(cos)
CUDA_RACE_LINT_UNARY(exp)
CUDA_RACE_LINT_UNARY(floor)
CUDA_RACE_LINT_UNARY(log)
CUDA_RACE_LINT_UNARY(sin)
CUDA_RACE_LINT_UNARY(sqrt)
using ::asin, ::max, ::min, ::pow, ::round, ::tan;

template <int N, class T>
constexpr auto operator-(vec<N, T> a) {
  return T() - a;
}
template <int C, int R, class T>
constexpr auto operator-(mat<C, R, T> a) {
  return T() - a;
}
template <int C, int R, class T>
constexpr auto operator+(mat<C, R, T> a, mat<C, R, T> b) {
  CUDA_RACE_LINT_EACH(C, a[i] + b[i])
}
template <int C, int R, class T>
constexpr auto operator-(mat<C, R, T> a, mat<C, R, T> b) {
  return a + -b;
}

template <int N, class T>
constexpr T dot(vec<N, T> a, vec<N, T> b) {
  T sum = 0;
  for (int i = 0; i < N; ++i) sum += a[i] * b[i];
  return sum;
}
template <int N, class T>
constexpr T length(vec<N, T> a) {
  return ::sqrt(dot(a, a));
}
template <int N, class T>
constexpr T distance(vec<N, T> a, vec<N, T> b) {
  return length(a - b);
}
template <int N, class T>
constexpr auto normalize(vec<N, T> a) {
  return a / length(a);
}
template <class T, class B>
constexpr T clamp(T a, B low, B high) {
  return min(max(a, low), high);
}
template <class T, class B>
constexpr T mix(T a, T b, B share) {
  return a + (b - a) * share;
}
template <class T>
constexpr vec<3, T> cross(vec<3, T> a, vec<3, T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <int C, int R, class T>
constexpr auto transpose(mat<C, R, T> m) {
  mat<R, C, T> result(0);
  for (int i = 0; i < C * R; ++i) result[i % R][i / R] = m[i / R][i % R];
  return result;
}
template <int C, int R, class T>
constexpr auto operator*(vec<R, T> row, mat<C, R, T> m) {
  vec<C, T> a(0);
  CUDA_RACE_LINT_EACH(C, dot(row, m[i]))
}
template <int C, int R, class T>
constexpr auto operator*(mat<C, R, T> m, vec<C, T> column) {
  return column * transpose(m);
}
template <int C, int R, int K, class T>
constexpr auto operator*(mat<K, R, T> left, mat<C, K, T> right) {
  mat<C, R, T> a(0);
  CUDA_RACE_LINT_EACH(C, left * right[i])
}
template <int C, int R, class T>
constexpr auto outerProduct(vec<R, T> column, vec<C, T> row) {
  mat<C, R, T> a(0);
  CUDA_RACE_LINT_EACH(C, column * row[i])
}
template <int N, class T>
constexpr auto minorOf(mat<N, N, T> m, int column, int row) {
  mat<N - 1, N - 1, T> rest(0);
  for (int i = 0; i < (N - 1) * (N - 1); ++i) {
    const int c = i / (N - 1), r = i % (N - 1);
    rest[c][r] = m[c + (c >= column)][r + (r >= row)];
  }
  return rest;
}
template <int N, class T>
constexpr T determinant(mat<N, N, T> m) {
  if constexpr (N == 2) {
    return m[0][0] * m[1][1] - m[0][1] * m[1][0];
  } else {
    T sum = 0;
    for (int i = 0; i < N; ++i) sum += (i % 2 ? -1 : 1) * m[i][0] * determinant(minorOf(m, i, 0));
    return sum;
  }
}
// From here on, results depend on all that the real ones do, but have other values.
template <int N, class T>
constexpr auto inverse(mat<N, N, T> m) {
  return transpose(m) / determinant(m);
}

template <class T, qualifier = defaultp>
struct qua {
  T x, y, z, w;
  qua() = default;
  constexpr qua(T w, T x, T y, T z) : x(x), y(y), z(z), w(w) {}
  constexpr qua(T w, vec<3, T> v) : qua(w, v.x, v.y, v.z) {}
  template <class U>
  constexpr qua(const qua<U>& other) : qua(other.w, other.x, other.y, other.z) {}
  constexpr T& operator[](int i) { return reinterpret_cast<T*>(this)[i]; }
  constexpr const T& operator[](int i) const { return reinterpret_cast<const T*>(this)[i]; }
  constexpr qua& operator+=(qua b) { return *this = *this + b; }
  constexpr qua& operator-=(qua b) { return *this = *this - b; }
  constexpr qua& operator*=(qua b) { return *this = *this * b; }
  constexpr qua& operator*=(T b) { return *this = *this * b; }
  constexpr qua& operator/=(T b) { return *this = *this / b; }
  constexpr qua operator-() const { return *this * T(-1); }
  friend constexpr qua operator+(qua a, qua b) {
    return {a.w + b.w, a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend constexpr qua operator*(qua a, T b) { return {a.w * b, a.x * b, a.y * b, a.z * b}; }
  friend constexpr qua operator-(qua a, qua b) { return a + -b; }
  friend constexpr qua operator/(qua a, T b) { return a * (1 / b); }
  friend constexpr qua operator*(T b, qua a) { return a * b; }
  friend constexpr qua operator*(qua a, qua b) { return (a + b) * dot(a, b); }
  friend constexpr vec<3, T> operator*(qua a, vec<3, T> v) { return mat3_cast(a) * v; }
};
using quat = qua<float>;
using fquat = qua<float>;
using dquat = qua<double>;
template <class T>
constexpr T dot(qua<T> a, qua<T> b) {
  return a.w * b.w + a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class T>
constexpr T length(qua<T> a) {
  return ::sqrt(dot(a, a));
}
template <class T>
constexpr qua<T> normalize(qua<T> a) {
  return a * (1 / length(a));
}
template <class T>
constexpr qua<T> conjugate(qua<T> a) {
  return {a.w, -a.x, -a.y, -a.z};
}
template <class T>
constexpr qua<T> inverse(qua<T> a) {
  return conjugate(a) * (1 / dot(a, a));
}
template <class T>
constexpr qua<T> slerp(qua<T> a, qua<T> b, Scalar<T> share) {
  return a * (1 - share) + b * share;
}
template <class T>
constexpr vec<3, T> rotate(qua<T> a, vec<3, T> v) {
  return a * v;
}
template <class T>
constexpr mat<3, 3, T> mat3_cast(qua<T> a) {
  return outerProduct(vec<3, T>(a.x, a.y, a.z), vec<3, T>(length(a)));
}
template <class T>
constexpr qua<T> quat_cast(mat<3, 3, T> m) {
  return {determinant(m), m[0] + m[1] + m[2]};
}
template <class T, class B>
constexpr T lerp(T a, T b, B share) {
  return mix(a, b, share);
}
template <class T>
constexpr T atan(T y, T x) {
  return ::atan2(y, x);
}
template <class T>
constexpr T pi() {
  return T(M_PI);
}
template <class T>
constexpr T epsilon() {
  return sizeof(T) == 4 ? FLT_EPSILON : DBL_EPSILON;
}

template <int N, class T>
constexpr T* value_ptr(vec<N, T>& a) {
  return &a[0];
}
template <int C, int R, class T>
constexpr T* value_ptr(mat<C, R, T>& a) {
  return &a[0][0];
}

#define CUDA_RACE_LINT_NAMES(n)                          \
  using vec##n = vec<n, float>;                          \
  using fvec##n = vec<n, float>;                         \
  using dvec##n = vec<n, double>;                        \
  using ivec##n = vec<n, int>;                           \
  using uvec##n = vec<n, unsigned>;                      \
  using mat##n = mat<n, n, float>;                       \
  using fmat##n = mat<n, n, float>;                      \
  template <class T>                                     \
  constexpr auto make_mat##n(const T* from) {            \
    return *reinterpret_cast<const mat<n, n, T>*>(from); \
  }                                                      \
  using dmat##n = mat<n, n, double>;                     \
  using mat##n##x2 = mat<n, 2, float>;                   \
  using mat##n##x3 = mat<n, 3, float>;                   \
  using mat##n##x4 = mat<n, 4, float>;                   \
  template <class T>                                     \
  constexpr auto make_vec##n(const T* from) {            \
    return *reinterpret_cast<const vec<n, T>*>(from);    \
  }
CUDA_RACE_LINT_NAMES(2)
CUDA_RACE_LINT_NAMES(3)
CUDA_RACE_LINT_NAMES(4)

#undef CUDA_RACE_LINT_NAMES
#undef CUDA_RACE_LINT_UNARY
#undef CUDA_RACE_LINT_OPERATOR
#undef CUDA_RACE_LINT_BINARY
#undef CUDA_RACE_LINT_EACH

}  // namespace glm
