// The values that kernels leave for the detectors to recognise.
#pragma once

namespace crl::checks {

/// The threads that take part in one trial.
constexpr unsigned kRacers = 32;

/// Racer r fills its value with the byte kFirstMark + r * kMarkStep. The gaps between marks expose
/// a blend even within one byte.
constexpr unsigned kFirstMark = 3;
constexpr unsigned kMarkStep = 7;

/// What one racer hands to another.
constexpr unsigned kMessage = 42;

/// Set in the record of a trial in which a bounded wait ran out.
constexpr unsigned kAbandoned = 1U << 31;

}  // namespace crl::checks
