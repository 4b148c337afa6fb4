#include "project/setup/architecture.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cassert>

namespace crl {
namespace {

using Features = Architecture::Features;

/// Most of today's code is written for it, and later GPUs run what it runs.
constexpr unsigned kUsual = 80;
constexpr unsigned kFirstSpecific = 90;
constexpr unsigned kFirstFamily = 100;
/// A number outside these is a slip, such as the 800 of `__CUDA_ARCH__`.
constexpr unsigned kLeastNumber = 10;
constexpr unsigned kGreatestNumber = 299;

}  // namespace

std::optional<Architecture> parseArchitecture(llvm::StringRef name) {
  Architecture result;
  if (!(name.consume_front("sm_") || name.consume_front("compute_") ||
        name.consume_front("lto_")) ||
      name.consumeInteger(10, result.number) || result.number < kLeastNumber ||
      result.number > kGreatestNumber) {
    return std::nullopt;
  }
  if (name == "a" && result.number >= kFirstSpecific) result.features = Features::Specific;
  if (name == "f" && result.number >= kFirstFamily) result.features = Features::Family;
  if (!name.empty() && result.features == Features::Portable) return std::nullopt;
  return result;
}

std::string nameOf(Architecture architecture) {
  constexpr const char* kSuffixes[] = {"", "f", "a"};
  return "sm_" + std::to_string(architecture.number) +
         kSuffixes[static_cast<int>(architecture.features)];
}

llvm::ArrayRef<Architecture> currentArchitectures() {
  static const std::vector<Architecture> all = [] {
    std::vector<Architecture> list;
    for (const unsigned number : {75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121}) {
      list.push_back({number});
      if (number >= kFirstFamily) list.push_back({number, Features::Family});
      if (number >= kFirstSpecific) list.push_back({number, Features::Specific});
    }
    return list;
  }();
  return all;
}

Architecture usualOf(llvm::ArrayRef<Architecture> architectures) {
  assert(!architectures.empty());
  return *std::ranges::min_element(architectures, {}, [](Architecture each) {
    const bool isOlder = each.number < kUsual;
    return std::pair(isOlder, isOlder ? kUsual - each.number : each.number);
  });
}

std::vector<std::pair<std::string, unsigned>> macrosOf(Architecture architecture) {
  const unsigned value = 10 * architecture.number;
  std::vector<std::pair<std::string, unsigned>> macros{{"__CUDA_ARCH__", value}};
  if (architecture.features >= Features::Family)
    macros.emplace_back("__CUDA_ARCH_FAMILY_SPECIFIC__", value);
  if (architecture.features == Features::Specific) {
    macros.emplace_back("__CUDA_ARCH_SPECIFIC__", value);
    macros.emplace_back("__CUDA_ARCH_FEAT_SM" + std::to_string(architecture.number) + "_ALL", 1);
  }
  return macros;
}

std::string listFlagOf(llvm::ArrayRef<Architecture> architectures) {
  std::vector<std::string> values;
  for (const Architecture each : architectures) values.push_back(std::to_string(10 * each.number));
  values.erase(llvm::unique(values), values.end());
  return "-D__CUDA_ARCH_LIST__=" + llvm::join(values, ",");
}

std::string describe(llvm::ArrayRef<Architecture> some, llvm::ArrayRef<Architecture> all) {
  const auto isIn = [&](Architecture each) { return llvm::is_contained(some, each); };
  std::vector<std::string> parts;
  while (!(all = all.drop_until(isIn)).empty()) {
    const llvm::ArrayRef<Architecture> run = all.take_while(isIn);
    // A range would take in those between its ends that the build does not name.
    const llvm::ArrayRef<Architecture> known = currentArchitectures();
    if (run.size() > 2 && !std::ranges::search(known, run).empty()) {
      parts.push_back(nameOf(run.front()) +
                      (run.back() == known.back() ? " and later" : " to " + nameOf(run.back())));
    } else {
      for (const Architecture each : run) parts.push_back(nameOf(each));
    }
    all = all.drop_front(run.size());
  }
  return llvm::join(parts, ", ");
}

}  // namespace crl
