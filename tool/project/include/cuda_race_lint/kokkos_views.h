// Kokkos's views.
#pragma clang system_header

namespace Kokkos {

struct ALL_t {
  KOKKOS_FUNCTION constexpr ALL_t operator()() const { return {}; }
};
constexpr ALL_t ALL;
constexpr struct {
} WithoutInitializing, AllowPadding;
using ViewAllocateWithoutInitializing = Impl::Any;
template <class... T>
Impl::Any view_alloc(const T&...);

namespace Impl {

template <class T>
struct Element {
  using Type = T;
  static constexpr unsigned rank = 0;
};
template <class T>
struct Element<T*> : Element<T> {
  static constexpr unsigned rank = Element<T>::rank + 1;
};
template <class T, size_t N>
struct Element<T[N]> : Element<T*> {};

template <class T, unsigned Rank>
struct WithRank : WithRank<T*, Rank - 1> {};
template <class T>
struct WithRank<T, 0> {
  using Type = T;
};

template <class... Properties>
constexpr bool kIsAtomic = false;
template <class First, class... Rest>
constexpr bool kIsAtomic<First, Rest...> = kIsAtomic<Rest...>;
template <unsigned Flags, class... Rest>
constexpr bool kIsAtomic<MemoryTraits<Flags>, Rest...> = (Flags & Atomic) != 0;

}  // namespace Impl

template <class Data, class... Properties>
struct View {
  using data_type = Data;
  using value_type = typename Impl::Element<Data>::Type;
  using non_const_value_type = std::remove_const_t<value_type>;
  using const_value_type = const value_type;
  using pointer_type = value_type*;
  using reference_type = std::conditional_t<Impl::kIsAtomic<Properties...>,
                                            Impl::AtomicElement<value_type>, value_type&>;
  using size_type = size_t;
  using execution_space = Cuda;
  using memory_space = CudaSpace;
  using device_type = Cuda::device_type;
  using array_layout = LayoutLeft;
  using traits = View;
  using const_type = View;
  using non_const_type = View;
  using HostMirror = View<Data>;
  using host_mirror_type = HostMirror;
  static constexpr std::integral_constant<size_t, Impl::Element<Data>::rank> rank{};

  View() = default;
  template <class... Extent>
  View(const std::string&, Extent...);
  template <class... Extent>
  View(const char*, Extent...);
  template <class... Extent>
  KOKKOS_FUNCTION constexpr View(pointer_type elements, Extent... extents)
      : elements_(elements), extents_{} {
    size_t rank = 0;
    ((extents_[rank++ % kExtents] = size_t(extents)), ...);
  }
  template <class... Extent>
  KOKKOS_FUNCTION View(const Impl::Any&, Extent...);
  template <class Space, class... Extent>
  KOKKOS_FUNCTION View(const ScratchMemorySpace<Space>&, Extent...);
  template <class Other, class... Its, class... Part>
  KOKKOS_FUNCTION View(const View<Other, Its...>&, Part...);
  template <class Other, class... Its>
  KOKKOS_FUNCTION View& operator=(const View<Other, Its...>&);

  template <class... Index>
  KOKKOS_FUNCTION reference_type operator()(Index...) const;
  template <class... Index>
  KOKKOS_FUNCTION reference_type access(Index...) const;
  KOKKOS_FUNCTION reference_type operator[](size_t) const;
  KOKKOS_FUNCTION pointer_type data() const;
  KOKKOS_FUNCTION constexpr size_t extent(size_t axis) const {
    return axis < kExtents ? extents_[axis] : higher_extent(axis);
  }
  KOKKOS_FUNCTION constexpr int extent_int(size_t axis) const { return extent(axis); }
  KOKKOS_FUNCTION constexpr size_t size() const { return rank == 1 ? extents_[0] : span(); }
  KOKKOS_FUNCTION size_t span() const, stride(size_t) const, higher_extent(size_t) const;
  KOKKOS_FUNCTION bool is_allocated() const;
  std::string label() const;
  template <class... Extent>
  static size_t shmem_size(Extent...);

 private:
  static constexpr size_t kExtents = 4;
  pointer_type elements_;
  size_t extents_[kExtents];
};

template <class Data, class... Properties, class... Part>
KOKKOS_FUNCTION View<typename Impl::WithRank<typename Impl::Element<Data>::Type,
                                             (0 + ... + !std::is_integral<Part>::value)>::Type,
                     Properties...>
subview(const View<Data, Properties...>&, Part...);

#define CUDA_RACE_LINT_MIRROR(name)                       \
  template <class Data, class... Properties>              \
  View<Data> name(const View<Data, Properties...>&);      \
  template <class Space, class Data, class... Properties> \
  View<Data> name(const Space&, const View<Data, Properties...>&);
CUDA_RACE_LINT_MIRROR(create_mirror)
CUDA_RACE_LINT_MIRROR(create_mirror_view)
CUDA_RACE_LINT_MIRROR(create_mirror_view_and_copy)
#undef CUDA_RACE_LINT_MIRROR

template <class... T>
void deep_copy(T&&...);
template <class... T>
void resize(T&&...);
template <class... T>
void realloc(T&&...);

template <class Data, class... Properties>
struct DualView {
  using t_dev = View<Data, Properties...>;
  using t_dev_const = t_dev;
  using t_dev_um = t_dev;
  using t_dev_const_um = t_dev;
  using t_dev_const_randomread = t_dev;
  using t_host = View<Data>;
  using t_host_const = t_host;
  using execution_space = Cuda;
  using memory_space = CudaSpace;
  using host_mirror_space = HostSpace;
  using scalar_array_type = Data;
  using const_data_type = Data;
  using array_layout = LayoutLeft;

  DualView() = default;
  template <class... T>
  DualView(const Impl::Any&, T...);
  template <class Space>
  KOKKOS_FUNCTION constexpr t_dev view() const {
    return d_view;
  }
  KOKKOS_FUNCTION constexpr t_dev view_device() const { return d_view; }
  constexpr t_host view_host() const { return h_view; }
  template <class Space>
  void sync() const;
  template <class Space>
  void modify() const;
  void sync_host() const, sync_device() const, modify_host() const, modify_device() const;
  template <class... T>
  void resize(T...);
  KOKKOS_FUNCTION constexpr size_t extent(size_t axis) const { return d_view.extent(axis); }

  t_dev d_view;
  t_host h_view;
};

template <class Data, class Layout = void, class Space = void, class Traits = void,
          class Size = size_t>
struct StaticCrsGraph {
  using data_type = Data;
  using size_type = Size;
  using row_map_type = View<const Size*>;
  using entries_type = View<Data*>;
  StaticCrsGraph() = default;
  template <class Entries, class Rows>
  constexpr StaticCrsGraph(const Entries& all, const Rows& rows) : entries(all), row_map(rows) {}
  entries_type entries;
  row_map_type row_map;
};

template <class Keys>
struct BinOp3D : Impl::Any {
  using Any::Any;
};

template <class Keys, class Bins, class Space = void, class Size = unsigned>
struct BinSort : Impl::Any {
  using Any::Any;
  using offset_type = View<Size*>;
  using bin_count_type = View<const int*>;
  void create_permute_vector();
  template <class... T>
  void sort(const T&...);
  offset_type get_permute_vector() const, get_bin_offsets() const;
  bin_count_type get_bin_count() const;
};

template <class Key, class Value, class... Properties>
struct UnorderedMap {
  struct insert_result {
    KOKKOS_FUNCTION bool success() const, existing() const, failed() const;
    KOKKOS_FUNCTION unsigned index() const;
  };
  UnorderedMap(unsigned = 0);
  template <class... T>
  KOKKOS_FUNCTION insert_result insert(Key, T...) const;
  KOKKOS_FUNCTION unsigned find(Key) const, capacity() const;
  KOKKOS_FUNCTION bool exists(Key) const, valid_at(unsigned) const;
  KOKKOS_FUNCTION Key key_at(unsigned) const;
  KOKKOS_FUNCTION std::add_lvalue_reference_t<Value> value_at(unsigned) const;
  bool rehash(unsigned = 0), failed_insert() const;
  unsigned size() const;
  void clear();
};

/// Each thread has the state that it takes to itself.
template <class = void>
struct Random_XorShift64_Pool : Impl::Any {
  using Any::Any;
  struct generator_type {
    unsigned long state;
    KOKKOS_FUNCTION double drand(double = 1, double = 0), normal(double = 0, double = 1);
    KOKKOS_FUNCTION float frand(float = 1, float = 0);
    KOKKOS_FUNCTION int rand(int = 0, int = 0);
    KOKKOS_FUNCTION unsigned urand(unsigned = 0, unsigned = 0);
    KOKKOS_FUNCTION unsigned long urand64(unsigned long = 0, unsigned long = 0);
  };
  KOKKOS_FUNCTION generator_type get_state() const;
  KOKKOS_FUNCTION void free_state(const generator_type&) const;
};
template <class Space = void>
using Random_XorShift1024_Pool = Random_XorShift64_Pool<Space>;

namespace Experimental {

/// On the GPU its updates are atomic.
template <class Data, class... Properties>
struct ScatterView {
  using Elements = View<Data, MemoryTraits<Atomic>>;
  ScatterView() = default;
  template <class Other, class... Its>
  constexpr ScatterView(const View<Other, Its...>& view) : elements(view) {}
  template <class... Extent>
  ScatterView(const std::string&, Extent...);
  KOKKOS_FUNCTION constexpr Elements access() const { return elements; }
  void reset() const;
  Elements elements;
};

template <class Data, class... Properties>
constexpr ScatterView<Data> create_scatter_view(const View<Data, Properties...>& view) {
  return view;
}
template <class... T>
void contribute(const T&...);

}  // namespace Experimental
}  // namespace Kokkos
