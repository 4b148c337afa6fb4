#include "report/explain.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "manual.h"
#include "rules/rule.h"

namespace crl {
namespace {

using llvm::StringRef;
using Pages = llvm::MapVector<StringRef, std::string>;

bool isName(StringRef text) {
  return !text.empty() && llvm::all_of(text, [](char c) { return llvm::isLower(c) || c == '-'; });
}

/// A link within the manual leads nowhere in a terminal, so only its text stays.
std::string withoutLinks(StringRef manual) {
  const llvm::Regex link(R"(\[([^][]+)\]\(([a-z./-]+\.md(#[a-z-]+)?|#[a-z-]+)\))");
  std::string text = manual.str();
  while (link.match(text)) text = link.sub("\\1", text);
  return text;
}

/// Each row of the table under "## Assumptions" starts the page of one.
void addAssumptions(StringRef manual, Pages& pages) {
  for (StringRef row :
       llvm::split(manual.split("\n## Assumptions").second.split("\n#").first, '\n')) {
    if (!row.consume_front("| ")) continue;
    const auto [cell, meaning] = row.rtrim("| ").split(" | ");
    const StringRef name = cell.split('`').second.split('`').first;
    if (isName(name)) pages[name] = ("# " + name + "\n\nAssumes that " + meaning + ".\n").str();
  }
}

/// A section whose heading is a name, with those below it.
void addSections(StringRef manual, Pages& pages) {
  std::string* page = nullptr;
  std::size_t depthOfPage = 0;
  for (const StringRef line : llvm::split(manual.rtrim(), '\n')) {
    const std::size_t depth = line.size() - line.ltrim('#').size();
    const StringRef title = line.drop_front(depth).trim();
    const bool isHeading = depth > 0 && line.drop_front(depth).starts_with(" ");
    if (isHeading && isName(title)) {
      page = &pages.try_emplace(title, "# " + title.str() + "\n").first->second;
      depthOfPage = depth;
    } else if (isHeading && depth <= depthOfPage) {
      page = nullptr;
    } else if (page != nullptr) {
      *page += line.str() + "\n";
    }
  }
}

Pages allPages() {
  Pages pages;
  for (const Rule& rule : allRules()) pages[rule.name] = rule.page;
  addSections(kGatePage, pages);
  addAssumptions(kAssumptionsPage, pages);
  addSections(kAssumptionsPage, pages);
  return pages;
}

}  // namespace

std::string explanationOf(StringRef name) {
  name.consume_front("cuda-race-");
  const std::string page = withoutLinks(allPages().lookup(name));
  return page.empty() ? "" : StringRef(page).rtrim().str() + "\n";
}

std::vector<std::string> explainedNames() {
  std::vector<std::string> names;
  for (const auto& [name, page] : allPages()) names.push_back(name.str());
  return names;
}

}  // namespace crl
