#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Regex.h>

#include "report/report.h"

namespace crl {
namespace {

using llvm::StringRef;
using llvm::json::Value;

/// Follows keys of objects, and the first item of each array on the way.
const Value* find(const Value* value, std::initializer_list<StringRef> keys) {
  for (const StringRef key : keys) {
    if (const auto* list = value != nullptr ? value->getAsArray() : nullptr)
      value = list->empty() ? nullptr : &list->front();
    const auto* object = value != nullptr ? value->getAsObject() : nullptr;
    value = object != nullptr ? object->get(key) : nullptr;
  }
  return value;
}

/// More than any report does. The parser would recurse until its stack overflows.
bool nestsTooDeeply(StringRef json) {
  constexpr int kDeepest = 64;
  int depth = 0;
  bool isInString = false;
  for (std::size_t at = 0; at < json.size() && depth <= kDeepest; ++at) {
    const char byte = json[at];
    isInString ^= byte == '"';
    if (isInString) {
      at += byte == '\\' ? 1 : 0;
    } else {
      depth += static_cast<int>(byte == '[' || byte == '{') -
               static_cast<int>(byte == ']' || byte == '}');
    }
  }
  return depth > kDeepest;
}

bool isJsonReport(const Value& value) {
  const auto hasAll = [&](const Value& holder, std::initializer_list<StringRef> keys) {
    return llvm::all_of(keys, [&](StringRef key) { return find(&holder, {key}) != nullptr; });
  };
  if (const auto* issues = value.getAsArray()) {
    return llvm::all_of(*issues, [&](const Value& issue) {
      return hasAll(issue, {"check_name", "fingerprint", "location"});
    });
  }
  const Value* tool = find(&value, {"runs", "tool", "driver", "name"});
  return hasAll(value, {"version", "findings", "kernels", "files"}) ||
         (tool != nullptr && tool->getAsString() == "cuda-race-lint");
}

}  // namespace

bool isReport(StringRef text) {
  llvm::SmallVector<StringRef> lines;
  text.split(lines, '\n', -1, /*KeepEmpty=*/false);
  const auto matches = [](const char* pattern) {
    return [pattern](StringRef line) { return llvm::Regex(pattern).match(line); };
  };
  const auto isTagged = matches(": (error|warning|note): .* \\[[a-z-]+\\]$");
  const auto isKernelTally = matches("^[0-9]+ kernels? in [0-9]+ files?");
  if (llvm::all_of(lines, isTagged) ||
      llvm::all_of(lines, matches("^::(error|warning|notice) file=.*,title=[a-z-]+::"))) {
    return true;
  }
  // A text starts with a finding, a kernel's stores or the summary, and ends in three tallies.
  if (lines.size() >= 3 && isKernelTally(lines.end()[-3]) &&
      matches("^[0-9]+ findings?")(lines.back())) {
    return isTagged(lines[0]) || isKernelTally(lines[0]) ||
           matches(":[0-9]+: kernel '|^(Flags|Left out|Baseline): ")(lines[0]);
  }
  if (nestsTooDeeply(text)) return false;
  const std::optional<Value> value = llvm::expectedToOptional(llvm::json::parse(text));
  return value && isJsonReport(*value);
}

}  // namespace crl
