// Kokkos's loops over ranges and teams, whose calls keep apart.
#include <Kokkos_Core.hpp>

using Matrix = Kokkos::View<double**>;
using Vector = Kokkos::View<double*>;
using Team = Kokkos::TeamPolicy<>::member_type;

struct Solver {
  struct Clear {};
  struct Step {};
  Vector now, next;
  KOKKOS_FUNCTION void operator()(Clear, int i) const { now(i) = 0; }
  KOKKOS_FUNCTION void operator()(Step, int i, double& sum) const {
    next(i) = now(i - 1) + now(i + 1);
    sum += next(i);
  }
  double run(int n) const {
    double sum = 0;
    Kokkos::parallel_for(Kokkos::RangePolicy<Clear>(0, n), *this);
    Kokkos::parallel_reduce("step", Kokkos::RangePolicy<Step>(1, n - 1), *this, sum);
    return sum;
  }
};

void solve(int n) { Solver{Vector("now", n), Vector("next", n)}.run(n); }

void transpose(Matrix from, Matrix to, int n, size_t m) {
  Kokkos::parallel_for(
      Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {n, m}),
      KOKKOS_LAMBDA(int i, int j) { to(j, i) = from(i, j); });
}

void count(Kokkos::View<const int*> keys, Kokkos::View<int*> bins) {
  const Kokkos::View<int*, Kokkos::MemoryTraits<Kokkos::Atomic>> atomicBins = bins;
  Kokkos::parallel_for(keys.extent(0), KOKKOS_LAMBDA(int i) {
    Kokkos::atomic_inc(&bins(keys(i)));
    atomicBins(keys(i)) += 1;
  });
}

void multiply(Matrix a, Vector x, Vector y, int n, int m) {
  Kokkos::parallel_for(Kokkos::TeamPolicy<>(n, Kokkos::AUTO), KOKKOS_LAMBDA(const Team& team) {
    const int row = team.league_rank();
    double sum = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, m), [&](int j, double& part) { part += a(row, j) * x(j); }, sum);
    Kokkos::single(Kokkos::PerTeam(team), [&] { y(row) += sum; });
    const auto cells = Kokkos::subview(a, row, Kokkos::ALL);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, m), [&](int j) { cells(j) -= sum; });
  });
}

void reverseRows(Matrix a, int n, int m) {
  using Scratch = Kokkos::View<double*, Kokkos::DefaultExecutionSpace::scratch_memory_space>;
  Kokkos::parallel_for(Kokkos::TeamPolicy<>(n, 64), KOKKOS_LAMBDA(const Team& team) {
    const int row = team.league_rank();
    const Scratch copy(team.team_scratch(0), m);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, m), [&](int j) { copy(j) = a(row, j); });
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, m), [&](int j) { a(row, j) = copy(m - 1 - j); });
  });
}

// The view is cleared through its address, and then filled by row and column.
void clearsAndFillsScratch(Matrix out, int n) {
  Kokkos::parallel_for(Kokkos::TeamPolicy<>(n, 32), KOKKOS_LAMBDA(const Team& team) {
    const Matrix tile(team.team_scratch(0), 32, 2);
    Kokkos::single(Kokkos::PerTeam(team), [&] { tile.data()[1] = 0; });
    team.team_barrier();
    Kokkos::parallel_scan(Kokkos::TeamThreadRange(team, 32), [&](int i, int& sum, bool isFinal) {
      if (isFinal) tile(i, 0) = sum;
      sum += i;
    });
    team.team_barrier();
    out(team.league_rank(), team.team_rank()) = tile(31 - team.team_rank(), 0);
  });
}
