// PyTorch's tensors. Sizes, strides and data pointers have their real types. Operations take any
// arguments, since the analysis does not look at what they compute.
#pragma once
#pragma clang system_header

namespace c10 {

struct Argument {
  template <class... T>
  Argument(T&&...);
};
#define CUDA_RACE_LINT_ANY \
  Argument = {}, Argument = {}, Argument = {}, Argument = {}, Argument = {}, Argument = {}

using std::make_optional, std::nullopt, std::nullopt_t, std::optional;
using string_view = std::string_view;
using DeviceIndex = int8_t;
template <class T, unsigned N = 0>
using SmallVector = std::vector<T>;
template <class T>
struct List : std::vector<T> {
  using std::vector<T>::vector;
  T get(size_t) const;
  std::vector<T> vec() const;
};

template <class T>
struct ArrayRef {
  ArrayRef();
  ArrayRef(const T&);
  ArrayRef(const T*, size_t);
  ArrayRef(std::initializer_list<T>);
  ArrayRef(const std::vector<T>&);
  const T& operator[](size_t) const;
  const T& at(size_t) const;
  const T& front() const;
  const T& back() const;
  const T* begin() const;
  const T* end() const;
  const T* data() const;
  size_t size() const;
  bool empty() const;
  bool equals(ArrayRef) const;
  ArrayRef slice(size_t, size_t = 0) const;
  std::vector<T> vec() const;
  friend bool operator==(ArrayRef, ArrayRef) { return true; }
  friend bool operator!=(ArrayRef, ArrayRef) { return true; }
};
using IntArrayRef = ArrayRef<int64_t>;
using IntList = IntArrayRef;
struct SymInt {
  SymInt(int64_t = 0);
};
using SymIntArrayRef = ArrayRef<SymInt>;

enum class DeviceType : int8_t { CPU, CUDA, Meta, PrivateUse1, COMPILE_TIME_MAX_DEVICE_TYPES };
std::string DeviceTypeName(DeviceType, bool = false);
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA, kMeta = DeviceType::Meta;
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };
enum class Layout : int8_t { Strided };
constexpr Layout kStrided = Layout::Strided;

struct Device {
  Device(DeviceType, int = -1);
  Device(const std::string&);
  DeviceType type() const;
  DeviceIndex index() const;
  bool is_cuda() const;
  bool is_cpu() const;
  bool has_index() const;
};
bool operator==(Device, Device);
bool operator!=(Device, Device);

/// What both `dtype()` and the older `type()` return.
struct TypeMeta {
  TypeMeta();
  TypeMeta(ScalarType);
  operator ScalarType() const;
  ScalarType scalarType() const;
  ScalarType toScalarType() const;
  size_t itemsize() const;
  bool is_cuda() const;
};

struct DataPtr {
  void* get() const;
  void clear();
};

struct TensorOptions {
  template <class... T>
  TensorOptions(T&&...);
  TensorOptions dtype(Argument) const;
  TensorOptions device(Argument, Argument = {}) const;
  TensorOptions layout(Argument) const;
  TensorOptions requires_grad(Argument) const;
  TensorOptions pinned_memory(Argument) const;
  TensorOptions memory_format(Argument) const;
  TypeMeta dtype() const;
  Device device() const;
};
TensorOptions dtype(Argument);
TensorOptions device(Argument);

struct Scalar {
  Scalar(double = 0);
  template <class T>
  T to() const;
  int toInt() const;
  int64_t toLong() const;
  float toFloat() const;
  double toDouble() const;
  bool toBool() const;
};

const char* toString(Argument);
size_t elementSize(ScalarType);
template <class... T>
std::string str(const T&...);
std::ostream& operator<<(std::ostream&, ScalarType);
std::ostream& operator<<(std::ostream&, IntArrayRef);
std::ostream& operator<<(std::ostream&, Device);
std::ostream& operator<<(std::ostream&, const TensorOptions&);

}  // namespace c10

namespace caffe2 {
using c10::TypeMeta;
}

namespace at {

template <class T>
struct DefaultPtrTraits {
  using PtrType = T*;
};
template <class T>
struct RestrictPtrTraits {
  using PtrType = T* __restrict__;
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct TensorAccessor {
  T* data_;
  const Index* sizes_;
  const Index* strides_;
  constexpr Index size(Index dimension) const { return sizes_[dimension]; }
  constexpr Index stride(Index dimension) const { return strides_[dimension]; }
  constexpr T* data() const { return data_; }
  constexpr decltype(auto) operator[](Index i) const {
    if constexpr (N == 1) {
      return data_[strides_[0] * i];
    } else {
      return TensorAccessor<T, N - 1, Traits, Index>{data_ + strides_[0] * i, sizes_ + 1,
                                                     strides_ + 1};
    }
  }
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct GenericPackedTensorAccessor {
  T* data_;
  Index sizes_[N];
  Index strides_[N];
  constexpr Index size(Index dimension) const { return sizes_[dimension]; }
  constexpr Index stride(Index dimension) const { return strides_[dimension]; }
  constexpr T* data() const { return data_; }
  constexpr decltype(auto) operator[](Index i) const {
    return TensorAccessor<T, N, Traits, Index>{data_, sizes_, strides_}[i];
  }
};
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, N, Traits, Index>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<T, N, Traits, int32_t>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, N, Traits, int64_t>;

// clang-format off
// Both methods and functions.
#define CUDA_RACE_LINT_OPERATIONS(X) \
  X(add) X(all) X(any) X(argmax) X(argsort) X(as_strided) X(bmm) X(clamp) X(clone) X(cumsum) \
  X(div) X(eq) X(flatten) X(flip) X(gather) X(ge) X(gt) X(le) X(lt) X(ne) X(index) \
  X(index_select) X(masked_select) X(matmul) X(mean) X(mm) X(mul) X(narrow) X(nonzero) \
  X(permute) X(repeat_interleave) X(reshape) X(select) X(slice) X(softmax) X(squeeze) X(sub) \
  X(sum) X(t) X(transpose) X(unsqueeze) X(masked_fill) X(scatter) X(scatter_add) X(index_add) \
  X(argmin) X(amax) X(amin) X(prod) X(norm) X(neg) X(sigmoid) X(relu) X(roll) X(unfold)
#define CUDA_RACE_LINT_METHODS(X) \
  X(abs) X(contiguous) X(cpu) X(cuda) X(detach) X(expand) X(expand_as) X(grad) X(new_empty) \
  X(new_full) X(new_ones) X(new_zeros) X(pin_memory) X(pow) X(repeat) X(sqrt) X(to) X(toType) \
  X(type_as) X(view) X(view_as) X(ceil) X(floor) X(round) X(exp) X(log) X(rsqrt) X(bernoulli)
#define CUDA_RACE_LINT_IN_PLACE(X) \
  X(add_) X(addmm_) X(clamp_) X(copy_) X(div_) X(fill_) X(index_put_) X(masked_fill_) X(mul_) \
  X(resize_) X(resize_as_) X(squeeze_) X(sub_) X(transpose_) X(unsqueeze_) X(zero_) X(scatter_) \
  X(scatter_add_) X(index_add_) X(index_copy_) X(index_fill_) X(set_) X(uniform_) X(normal_)
#define CUDA_RACE_LINT_FACTORIES(X) \
  X(arange) X(cat) X(empty) X(empty_like) X(empty_strided) X(eye) X(from_blob) X(full) \
  X(full_like) X(ones) X(ones_like) X(rand) X(randn) X(randint) X(stack) X(sum_out) X(tensor) \
  X(where) X(zeros) X(zeros_like) X(mm_out) X(matmul_out) X(addmm) X(addmm_out) \
  X(sparse_coo_tensor)
// clang-format on
#define CUDA_RACE_LINT_METHOD(name) Tensor name(CUDA_RACE_LINT_ANY) const;
#define CUDA_RACE_LINT_UPDATE(name) Tensor& name(CUDA_RACE_LINT_ANY) const;
#define CUDA_RACE_LINT_FUNCTION(name) Tensor name(CUDA_RACE_LINT_ANY);

class Tensor {
 public:
  void* data_ptr() const;
  void* mutable_data_ptr() const;
  const void* const_data_ptr() const;
  template <class T>
  T* data_ptr() const;
  template <class T>
  T* mutable_data_ptr() const;
  template <class T>
  const T* const_data_ptr() const;
  template <class T>
  T* data() const;
  Tensor data() const;
  template <class T>
  T item() const;
  Scalar item() const;
  template <class T, size_t N>
  TensorAccessor<T, N> accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  PackedTensorAccessor<T, N, Traits, Index> packed_accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor32<T, N, Traits> packed_accessor32() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor64<T, N, Traits> packed_accessor64() const;

  int64_t size(int64_t) const, stride(int64_t) const, numel() const, dim() const,
      ndimension() const, element_size() const, storage_offset() const, get_device() const;
  size_t nbytes() const, itemsize() const;
  IntArrayRef sizes() const, strides() const;
  bool defined() const, is_cuda() const, is_cpu() const, is_floating_point() const,
      is_complex() const, is_sparse() const, is_privateuseone() const,
      is_non_overlapping_and_dense() const, has_storage() const, is_pinned() const,
      requires_grad() const, is_contiguous(Argument = {}) const, is_same(const Tensor&) const,
      is_same_size(const Tensor&) const;
  ScalarType scalar_type() const;
  TypeMeta dtype() const, type() const;
  Device device() const;
  TensorOptions options() const;
  MemoryFormat suggest_memory_format() const;

  Tensor operator[](Argument) const, operator-() const, max() const, min() const;
  Tensor& operator=(Scalar);
  Tensor& operator+=(Argument), &operator-=(Argument), &operator*=(Argument), &operator/=(Argument);
  std::tuple<Tensor, Tensor> sort(CUDA_RACE_LINT_ANY) const, topk(CUDA_RACE_LINT_ANY) const,
      max(int64_t, bool = false) const, min(int64_t, bool = false) const;
  CUDA_RACE_LINT_OPERATIONS(CUDA_RACE_LINT_METHOD)
  CUDA_RACE_LINT_METHODS(CUDA_RACE_LINT_METHOD)
  CUDA_RACE_LINT_IN_PLACE(CUDA_RACE_LINT_UPDATE)
};
using TensorBase = Tensor;
using TensorList = ArrayRef<Tensor>;

CUDA_RACE_LINT_OPERATIONS(CUDA_RACE_LINT_FUNCTION)
CUDA_RACE_LINT_FACTORIES(CUDA_RACE_LINT_FUNCTION)
Tensor max(const Tensor&), max(const Tensor&, const Tensor&), min(const Tensor&),
    min(const Tensor&, const Tensor&), cumsum_out(CUDA_RACE_LINT_ANY);
std::tuple<Tensor, Tensor> sort(const Tensor&, Argument = {}, Argument = {}, Argument = {}),
    max(const Tensor&, int64_t, bool = false), min(const Tensor&, int64_t, bool = false),
    topk(CUDA_RACE_LINT_ANY), _unique(CUDA_RACE_LINT_ANY);
std::tuple<Tensor, Tensor, Tensor> unique_dim(CUDA_RACE_LINT_ANY),
    unique_consecutive(CUDA_RACE_LINT_ANY);
int64_t numel(const Tensor&);
std::optional<Device> device_of(Argument);

#define CUDA_RACE_LINT_OPERATOR(op)                                                     \
  Tensor operator op(const Tensor&, const Tensor&), operator op(const Tensor&, Scalar), \
                                                    operator op(Scalar, const Tensor&);
CUDA_RACE_LINT_OPERATOR(+)
CUDA_RACE_LINT_OPERATOR(-)
CUDA_RACE_LINT_OPERATOR(*)
CUDA_RACE_LINT_OPERATOR(/)

struct TensorArg {
  TensorArg(const Tensor&, const char*, int);
};
using CheckedFrom = const char*;
void checkAllSameGPU(CUDA_RACE_LINT_ANY), checkAllSameType(CUDA_RACE_LINT_ANY),
    checkSameGPU(CUDA_RACE_LINT_ANY), checkSameType(CUDA_RACE_LINT_ANY),
    checkAllContiguous(CUDA_RACE_LINT_ANY);

struct Context {
  void alertNotDeterministic(Argument);
};
Context& globalContext();

namespace indexing {
using Slice = Argument;
constexpr nullopt_t None = nullopt, Ellipsis = nullopt;
}  // namespace indexing

}  // namespace at

#undef CUDA_RACE_LINT_OPERATOR
#undef CUDA_RACE_LINT_FUNCTION
#undef CUDA_RACE_LINT_UPDATE
#undef CUDA_RACE_LINT_METHOD
#undef CUDA_RACE_LINT_FACTORIES
#undef CUDA_RACE_LINT_IN_PLACE
#undef CUDA_RACE_LINT_METHODS
#undef CUDA_RACE_LINT_OPERATIONS
#undef CUDA_RACE_LINT_ANY
