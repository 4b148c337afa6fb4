#include "model/finding.h"

namespace crl {
namespace {

/// Leaves out the axes along which the launch does not extend.
std::string tuple(const Dim3& values, const Dim3& extent, const char* open, const char* separator,
                  const char* close) {
  if (extent[1] == 1 && extent[2] == 1) return std::to_string(values[0]);
  std::string text = open + std::to_string(values[0]) + separator + std::to_string(values[1]);
  if (extent[2] > 1) text += separator + std::to_string(values[2]);
  return text + close;
}

}  // namespace

std::string describe(const WitnessThread& thread, const Witness& witness) {
  if (witness.gridDim == Dim3{}) return thread.action;  // An operation of the host's has no thread.
  return "thread " + tuple(thread.thread, witness.blockDim, "(", ", ", ")") + " of block " +
         tuple(thread.block, witness.gridDim, "(", ", ", ")") + " " + thread.action;
}

std::string describeLaunch(const Witness& witness) {
  const auto count = [](const Dim3& extent, const std::string& noun) {
    return tuple(extent, extent, "", "x", "") + " " + noun + (extent == Dim3{1, 1, 1} ? "" : "s");
  };
  std::string text = count(witness.gridDim, "block") + " of " + count(witness.blockDim, "thread");
  for (const NamedValue& argument : witness.arguments)
    text += ", " + argument.name + " = " + std::to_string(argument.value);
  return text;
}

}  // namespace crl
