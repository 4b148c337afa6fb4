#pragma once

#include "model/kernel_model.h"
#include "model/rewrite.h"
#include "solver/solver.h"

namespace crl {

/// The condition under which the loads behind the index of `access` still see the kernel's input.
Term isSteeredByInput(const KernelModel& model, const Access& access);

/// A loaded index is not negative, and stays inside a row that the thread's ids select. Something
/// out of sight, such as a test on a float, usually sees to that.
Term staysInRow(const Access& access);

/// What only callers can see to, and no witness breaks: an argument that selects a component stays
/// inside its record, one that wraps an index exceeds what it wraps, a list of elements to
/// append names none of the new ones, and a flat index ends with the shape that it is unravelled
/// in.
Term keptByCallers(const KernelModel& model, const Access& first, const Access& second,
                   Substitution& ofSecond, Term guards);

/// Where no launch sets the grid, a loop or another axis that steps over the shares of 64 blocks is
/// meant for no more.
Term staysInImpliedGrid(const KernelModel& model, const Access& access);

/// Where no launch shows how a block of several rows is laid out, a witness has rows of whole warps
/// if it can: code that fails only in narrower ones is not meant for them.
Term hasWideRows(const KernelModel& model, Solver& solver);

/// An argument that bounds ids or a walk through a buffer is a size, and callers with nothing to do
/// seldom launch. It is not zero in a witness, unless the kernel tests for that or the host chooses
/// it. Nor does a size overflow its type.
Term hasNoEmptySize(const KernelModel& model, Solver& solver);

/// Names the input of either index that is not free to take any value, as a phrase; or is empty.
std::string constrainedInputOf(const KernelModel& model, const Access& first, const Access& second);

/// The part of `overlap` that a witness may rest on. An index cannot be just anything if it comes
/// from memory that the kernel fills itself (unless `fromInput` holds), from a function that is not
/// modelled, or from an argument that the host got in a way that was not followed.
/// `distance` is that between the two offsets, and `guards` are those of both accesses.
Term feasiblePart(Term overlap, Term distance, Term guards, llvm::function_ref<Term()> fromInput);

}  // namespace crl
