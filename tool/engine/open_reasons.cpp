#include "engine/open_reasons.h"

#include <llvm/ADT/StringRef.h>

namespace crl {
namespace {

struct Way {
  llvm::StringLiteral phrase;  ///< Of the reason. The first that fits wins.
  llvm::StringLiteral step;
};

constexpr llvm::StringLiteral kInstantiate =
    "launch an instance, or list one under 'instances' in the project file";

constexpr Way kWays[] = {
    {"template parameter", kInstantiate},
    {"no instantiation", kInstantiate},
    {"does not compile", "mend the parse error, or pass the flags of its build"},
    {"an error in host code", "mend the parse error, or pass the flags of its build"},
    {"a launch that was not followed",
     "name the kernel in its launch, and mend any parse error there"},
    {"a call of '", "define that function in this unit, or compute the index without it"},
    {"the class behind", "make the method final, or pass the object's class to a template"},
    {"on a call through a pointer", "name the function, or pass it to a template"},
    {"could not be resolved", "mend the parse error, or launch an instance"},
    {"computation could not be followed",
     "assert how it relates to the other arguments, or state that under 'assume' in the project "
     "file"},
    {"kernel itself fills",
     "fill that table in an earlier launch, and state 'no-duplicates' of it"},
    {"a loop changes irregularly", "compute it from the loop's counter, or assert its bounds"},
    {"not on integers", "compute the index with integers"},
    {"solver's budget", "state the block's shape, or the sizes under 'assume' in the project file"},
    {"no launch in sight shows",
     "state its shape with 'block-dim' or 'grid-dim' in the project file"},
    {"a size of zero", "assert the range of that size, or handle zero in the kernel"},
    {"keep in range", "assert its range, or state that under 'assume' in the project file"},
    {"lets a loop run", "assert the largest value of that argument"},
    {"origin is not known", "derive the pointer from an argument or an array by arithmetic alone"},
    {"other threads supply", "assert the bounds of that value, or let one thread store"},
    {"store one value", "let one thread store it"},
    {"run together", "name the lanes with a mask of your own"},
    {"an undefined value", "initialise it"},
    {"passes the end", "enlarge the array, or guard the store"},
};

}  // namespace

std::string withWayToSettle(const std::string& reason) {
  for (const auto& [phrase, step] : kWays) {
    if (llvm::StringRef(reason).contains(phrase)) return reason + "; to settle it, " + step.str();
  }
  return reason;
}

}  // namespace crl
