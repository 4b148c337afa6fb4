// Kokkos's spaces, layouts and traits.
#pragma clang system_header

namespace Kokkos {

namespace Impl {

struct Any {
  template <class... T>
  KOKKOS_FUNCTION Any(T&&...);
};

struct Layout : Any {
  using Any::Any;
};

}  // namespace Impl

#define CUDA_RACE_LINT_LAYOUT(Name) \
  struct Name : Impl::Layout {      \
    using Layout::Layout;           \
    using array_layout = Name;      \
  };
CUDA_RACE_LINT_LAYOUT(LayoutLeft)
CUDA_RACE_LINT_LAYOUT(LayoutRight)
CUDA_RACE_LINT_LAYOUT(LayoutStride)
#undef CUDA_RACE_LINT_LAYOUT

template <class Execution, class Memory>
struct Device {
  using execution_space = Execution;
  using memory_space = Memory;
  using device_type = Device;
};

template <class>
struct ScratchMemorySpace {
  bool isOfTeam;
  KOKKOS_FUNCTION void* get_shmem(size_t) const;
};

struct Cuda;
struct OpenMP;

#define CUDA_RACE_LINT_MEMORY(Name, Execution)   \
  struct Name {                                  \
    using memory_space = Name;                   \
    using execution_space = Execution;           \
    using device_type = Device<Execution, Name>; \
    using size_type = unsigned;                  \
    static const char* name();                   \
  };
CUDA_RACE_LINT_MEMORY(HostSpace, OpenMP)
CUDA_RACE_LINT_MEMORY(CudaSpace, Cuda)
CUDA_RACE_LINT_MEMORY(CudaUVMSpace, Cuda)
CUDA_RACE_LINT_MEMORY(CudaHostPinnedSpace, OpenMP)
#undef CUDA_RACE_LINT_MEMORY

#define CUDA_RACE_LINT_EXECUTION(Name, Memory, Order)             \
  struct Name {                                                   \
    using execution_space = Name;                                 \
    using memory_space = Memory;                                  \
    using device_type = Device<Name, Memory>;                     \
    using scratch_memory_space = ScratchMemorySpace<Name>;        \
    using array_layout = Order;                                   \
    using size_type = unsigned;                                   \
    Name();                                                       \
    Name(cudaStream_t);                                           \
    void fence(Impl::Any = {}) const;                             \
    static void print_configuration(std::ostream&, bool = false); \
    static int concurrency();                                     \
    static const char* name();                                    \
    cudaStream_t cuda_stream() const;                             \
  };
CUDA_RACE_LINT_EXECUTION(Cuda, CudaSpace, LayoutLeft)
CUDA_RACE_LINT_EXECUTION(OpenMP, HostSpace, LayoutRight)
CUDA_RACE_LINT_EXECUTION(Serial, HostSpace, LayoutRight)
#undef CUDA_RACE_LINT_EXECUTION

using DefaultExecutionSpace = Cuda;
using DefaultHostExecutionSpace = OpenMP;
using SharedSpace = CudaUVMSpace;
using SharedHostPinnedSpace = CudaHostPinnedSpace;

template <class Execution, class Memory>
struct SpaceAccessibility {
  static constexpr bool accessible = std::is_same<typename Execution::memory_space, Memory>::value;
};

enum MemoryTraitsFlags { Unmanaged = 1, RandomAccess = 2, Atomic = 4, Restrict = 8, Aligned = 16 };
template <unsigned>
struct MemoryTraits {};
using MemoryUnmanaged = MemoryTraits<Unmanaged>;
using MemoryRandomAccess = MemoryTraits<Unmanaged | RandomAccess>;

using ScopeGuard = Impl::Any;
using InitializationSettings = Impl::Any;

struct Timer {
  Timer();
  void reset();
  double seconds() const;
};

void initialize(), initialize(int&, char**), initialize(const InitializationSettings&), finalize();
bool is_initialized(), is_finalized();
void fence(const std::string& = {});
void print_configuration(std::ostream&, bool = false);
[[noreturn]] KOKKOS_FUNCTION void abort(const char*);

template <class = void>
void* kokkos_malloc(size_t);
template <class = void>
void* kokkos_malloc(const std::string&, size_t);
template <class = void>
void kokkos_free(void*);

namespace Profiling {
void pushRegion(const std::string&), popRegion();
using ScopedRegion = Impl::Any;
}  // namespace Profiling

}  // namespace Kokkos
