// Kokkos's policies and parallel loops. A team is a block, with its vector lanes along x.
#pragma clang system_header

namespace Kokkos {

struct AUTO_t {
  KOKKOS_FUNCTION constexpr AUTO_t operator()() const { return {}; }
};
constexpr AUTO_t AUTO;

struct Static;
struct Dynamic;
struct ParallelForTag {};
struct ParallelReduceTag {};
enum class Iterate { Default, Left, Right };
template <class>
struct Schedule {};
template <class>
struct IndexType {};
template <unsigned, unsigned = 0>
struct LaunchBounds {};
template <unsigned, Iterate = Iterate::Default, Iterate = Iterate::Default>
struct Rank {};

namespace Impl {

struct Policy {
  using execution_space = Cuda;
  long words[6];
};

struct Bound {
  long value;
  template <class T>
  constexpr Bound(T number) : value(number) {}
};

/// One thread's share of a nested loop.
struct Share {
  int first, end, step;
  bool isOfTeam, isOfLanes;
};

struct Leader {
  bool isOfTeam;
};

/// Gives a team, or the lanes of one of its threads, one value.
template <class T>
KOKKOS_FUNCTION void agree_on(T&, bool isOfTeam);
KOKKOS_FUNCTION void join_lanes();
template <class Body, class Index, class Sum, class Flag>
KOKKOS_FUNCTION Sum partial_sum(void (Body::*)(Index, Sum&, Flag) const);

template <class T>
KOKKOS_FUNCTION constexpr auto resultOf(T& reducer, int) -> decltype(reducer.reference()) {
  return reducer.reference();
}
template <class T>
KOKKOS_FUNCTION constexpr T& resultOf(T& value, long) {
  return value;
}

}  // namespace Impl

struct TeamMember {
  using execution_space = Cuda;
  using scratch_memory_space = ScratchMemorySpace<Cuda>;
  KOKKOS_FUNCTION constexpr int league_rank() const { return blockIdx.x; }
  KOKKOS_FUNCTION constexpr int league_size() const { return gridDim.x; }
  KOKKOS_FUNCTION constexpr int team_rank() const { return threadIdx.y; }
  KOKKOS_FUNCTION constexpr int team_size() const { return blockDim.y; }
  KOKKOS_FUNCTION constexpr void team_barrier() const { __syncthreads(); }
  KOKKOS_FUNCTION constexpr scratch_memory_space team_shmem() const { return {true}; }
  KOKKOS_FUNCTION constexpr scratch_memory_space team_scratch(int) const { return {true}; }
  KOKKOS_FUNCTION constexpr scratch_memory_space thread_scratch(int) const { return {false}; }
};

template <class...>
struct RangePolicy : Impl::Policy {
  using member_type = unsigned;
  using index_type = unsigned;
  RangePolicy(long, long, Impl::Any = {});
  RangePolicy(const Cuda&, long, long, Impl::Any = {});
  RangePolicy(const OpenMP&, long, long, Impl::Any = {});
  RangePolicy& set_chunk_size(int);
};
using ChunkSize = Impl::Any;

template <class...>
struct MDRangePolicy : Impl::Policy {
  template <size_t N>
  MDRangePolicy(const Impl::Bound (&)[N], const Impl::Bound (&)[N],
                std::initializer_list<Impl::Bound> = {});
  template <size_t N>
  MDRangePolicy(const Cuda&, const Impl::Bound (&)[N], const Impl::Bound (&)[N],
                std::initializer_list<Impl::Bound> = {});
  template <class T, size_t N>
  MDRangePolicy(const Array<T, N>&, const Array<T, N>&);
};

template <class...>
struct TeamPolicy : Impl::Policy {
  using member_type = TeamMember;
  template <class... Size>
  TeamPolicy(long, Size...);
  template <class... Size>
  TeamPolicy(const Cuda&, long, Size...);
  TeamPolicy& set_scratch_size(int, Impl::Any, Impl::Any = {});
  TeamPolicy& set_chunk_size(int);
  int team_size_max(Impl::Any, Impl::Any) const, team_size_recommended(Impl::Any, Impl::Any) const;
  static int vector_length_max(), scratch_size_max(int);
};

#define CUDA_RACE_LINT_RANGE(Name, rank, size, isOfTeam, isOfLanes)                   \
  KOKKOS_FUNCTION constexpr Impl::Share Name(const TeamMember&, int first, int end) { \
    return {first + int(rank), end, int(size), isOfTeam, isOfLanes};                  \
  }                                                                                   \
  KOKKOS_FUNCTION constexpr Impl::Share Name(const TeamMember& team, int count) {     \
    return Name(team, 0, count);                                                      \
  }
CUDA_RACE_LINT_RANGE(TeamThreadRange, threadIdx.y, blockDim.y, true, false)
CUDA_RACE_LINT_RANGE(ThreadVectorRange, threadIdx.x, blockDim.x, false, true)
CUDA_RACE_LINT_RANGE(TeamVectorRange, threadIdx.y* blockDim.x + threadIdx.x, blockDim.x* blockDim.y,
                     true, true)
#undef CUDA_RACE_LINT_RANGE

KOKKOS_FUNCTION constexpr Impl::Leader PerTeam(const TeamMember&) { return {true}; }
KOKKOS_FUNCTION constexpr Impl::Leader PerThread(const TeamMember&) { return {false}; }
Impl::Any PerTeam(size_t), PerThread(size_t);

template <class First, class Second, class... Rest>
void parallel_for(const First&, const Second&, Rest&&...);
template <class First, class Second, class... Rest>
void parallel_reduce(const First&, const Second&, Rest&&...);
template <class First, class Second, class... Rest>
void parallel_scan(const First&, const Second&, Rest&&...);

template <class Body>
KOKKOS_FUNCTION constexpr void parallel_for(const Impl::Share& share, const Body& body) {
  for (int i = share.first; i < share.end; i += share.step) body(i);
  if (share.isOfLanes) Impl::join_lanes();
}

template <class Body, class Result>
KOKKOS_FUNCTION constexpr void parallel_reduce(const Impl::Share& share, const Body& body,
                                               Result&& result) {
  std::decay_t<decltype(Impl::resultOf(result, 0))> partial{};
  for (int i = share.first; i < share.end; i += share.step) body(i, partial);
  if (share.isOfTeam) __syncthreads();
  if (share.isOfLanes) Impl::join_lanes();
  Impl::agree_on(partial, share.isOfTeam);
  Impl::resultOf(result, 0) = partial;
}

/// Only the last pass has effects. Each of its calls gets a sum that the contents of memory decide.
template <class Body, class... Total>
KOKKOS_FUNCTION constexpr void parallel_scan(const Impl::Share& share, const Body& body,
                                             Total&&... total) {
  if (share.isOfTeam) __syncthreads();
  for (int i = share.first; i < share.end; i += share.step) {
    auto sum = Impl::partial_sum(decltype(&Body::operator()){});
    body(i, sum, true);
  }
  (Impl::agree_on(Impl::resultOf(total, 0), share.isOfTeam), ...);
}

template <class Body>
KOKKOS_FUNCTION constexpr void single(const Impl::Leader& leader, const Body& body) {
  if (threadIdx.x == 0 && (!leader.isOfTeam || threadIdx.y == 0)) body();
  Impl::join_lanes();
}

template <class Body, class T>
KOKKOS_FUNCTION constexpr void single(const Impl::Leader& leader, const Body& body, T& value) {
  single(leader, [&] { body(value); });
  if (leader.isOfTeam) __syncthreads();
  Impl::agree_on(value, leader.isOfTeam);
}

}  // namespace Kokkos
