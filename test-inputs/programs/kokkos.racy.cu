// Kokkos's loops over ranges and teams, whose calls meet.
#include <Kokkos_Core.hpp>

using Matrix = Kokkos::View<double**>;
using Vector = Kokkos::View<double*>;
using Team = Kokkos::TeamPolicy<>::member_type;

void smoothsThroughACopyOfItsView(int n) {
  const Vector cells("cells", n);
  const Kokkos::View<const double*> old = cells;
  Kokkos::parallel_for("smooth", n - 1, KOKKOS_LAMBDA(int i) {
    cells(i) = old(i + 1);  // expect: missing-sync
  });
}

void sumsRows(Matrix a, Vector sums, int n, int m) {
  Kokkos::parallel_for(
      Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {n, m}), KOKKOS_LAMBDA(int i, int j) {
        sums(i) += a(i, j);  // expect: needs-atomic
      });
}

void transposesInPlace(Matrix a, int n) {
  Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) {
    for (int j = 0; j < n; ++j) a(i, j) = a(j, i);  // expect: missing-sync
  });
}

void addsInEachThreadOfATeam(Vector y, int n) {
  Kokkos::parallel_for(Kokkos::TeamPolicy<>(n, 32), KOKKOS_LAMBDA(const Team& team) {
    y(team.league_rank()) += 1;  // expect: needs-atomic
  });
}

void readsItsTeamsRowTooEarly(Matrix a, Matrix b, int n, int m) {
  Kokkos::parallel_for(Kokkos::TeamPolicy<>(n, Kokkos::AUTO), KOKKOS_LAMBDA(const Team& team) {
    const int row = team.league_rank();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, m), [&](int j) {
      a(row, j) = j;  // expect: missing-sync
    });
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, m), [&](int j) { b(row, j) = a(row, 0); });
  });
}
