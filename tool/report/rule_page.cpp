#include "report/rule_page.h"

#include <algorithm>
#include <map>

namespace crl {

llvm::StringRef pageOf(Rule rule) {
  static const std::map<std::string_view, std::string_view> pages = {
#include "rule_pages.inc"
  };
  const auto page = pages.find(nameOf(rule));
  return page != pages.end() ? page->second : "";
}

std::string summaryOf(Rule rule) {
  std::string summary = pageOf(rule).split('\n').second.ltrim().split("\n\n").first.str();
  std::ranges::replace(summary, '\n', ' ');
  return summary;
}

}  // namespace crl
