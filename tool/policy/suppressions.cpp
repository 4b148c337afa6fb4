#include "policy/suppressions.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/GlobPattern.h>

#include "files/paths.h"
#include "policy/rule_levels.h"

namespace crl {
namespace {

using llvm::StringRef;

// In two halves, or clang-tidy would take this file's own text for suppressions.
constexpr llvm::StringLiteral kKeyword =
    "NO"
    "LINT";

struct Directive {
  std::size_t offset = 0;
  StringRef kind;                   ///< The letters after the keyword.
  std::optional<StringRef> checks;  ///< What stands in parentheses.
};

std::vector<Directive> directivesIn(StringRef text) {
  std::vector<Directive> directives;
  for (std::size_t at = text.find(kKeyword); at != StringRef::npos;) {
    StringRef rest = text.substr(at + kKeyword.size());
    Directive& directive =
        directives.emplace_back(Directive{at, rest.take_while(llvm::isAlpha), {}});
    rest = rest.drop_front(directive.kind.size());
    if (rest.starts_with("(")) {
      const StringRef list = rest.slice(1, rest.find_first_of(")\n"));
      if (rest.substr(1 + list.size()).starts_with(")")) {
        directive.checks = list;
        rest = rest.drop_front(list.size() + 2);
      }
    }
    at = text.find(kKeyword, text.size() - rest.size());
  }
  return directives;
}

bool sameChecks(const Directive& a, const Directive& b) {
  if (!a.checks || !b.checks) return a.checks == b.checks;
  return llvm::equal(llvm::split(*a.checks, ','), llvm::split(*b.checks, ','),
                     [](StringRef x, StringRef y) { return x.trim() == y.trim(); });
}

bool isOurs(StringRef glob) { return glob.trim().starts_with(checkNameOf("")); }

/// Only `*` is special in a list of checks, and no name holds the other characters of a glob.
bool names(StringRef checks, StringRef checkName) {
  return llvm::any_of(llvm::split(checks, ','), [&](StringRef glob) {
    return isOurs(glob) && glob.find_first_of("?[]{}\\") == StringRef::npos &&
           llvm::cantFail(llvm::GlobPattern::create(glob.trim())).match(checkName);
  });
}

}  // namespace

Suppressions::Suppressions(const SourceText& source) {
  std::vector<Directive> open;
  for (const Directive& directive : directivesIn(source.bytes())) {
    const StringRef checks = directive.checks.value_or("*");
    if (directive.kind.empty() || directive.kind == "NEXTLINE") {
      const unsigned line = source.lineAt(directive.offset) + (directive.kind.empty() ? 0 : 1);
      spans_.push_back({source.offsetOf(line, 1), source.offsetOf(line + 1, 1), checks});
    } else if (llvm::none_of(llvm::split(checks, ','), isOurs)) {
      continue;
    } else if (directive.kind == "BEGIN") {
      open.push_back(directive);
    } else if (directive.kind == "END") {
      if (!open.empty() && sameChecks(open.back(), directive)) {
        spans_.push_back({open.back().offset, directive.offset, checks});
        open.pop_back();
      } else if (!unmatched_) {
        unmatched_ = directive.offset;
      }
    }
  }
  if (!unmatched_ && !open.empty()) unmatched_ = open.front().offset;
}

bool Suppressions::hides(StringRef checkName, std::size_t offset) const {
  return llvm::any_of(spans_, [&](const Span& span) {
    return span.begin <= offset && offset < span.end && names(span.checks, checkName);
  });
}

bool Suppressions::hasCatchAll(std::size_t offset) const {
  return llvm::any_of(spans_, [&](const Span& span) {
    return span.begin <= offset && offset < span.end && span.checks.trim() == "*";
  });
}

llvm::Error applySuppressions(LintOutcome& outcome, SourceTexts& sources) {
  std::map<std::string, Suppressions> files;
  const auto commentsAt = [&](const Location& at) -> const Suppressions& {
    return files.try_emplace(at.file, sources[at.file]).first->second;
  };
  const auto offsetOf = [&](const Location& at) {
    return sources[at.file].offsetOf(at.line, at.column);
  };
  const auto hidden = [&](StringRef rule, const Location& at) {
    return at.line != 0 && commentsAt(at).hides(checkNameOf(rule.str()), offsetOf(at));
  };
  for (Finding& finding : outcome.findings) {
    const bool isHidden = hidden(finding.rule, finding.location);
    std::erase_if(finding.occurrences, [&](const Occurrence& occurrence) {
      return isHidden || hidden(occurrence.rule, occurrence.location);
    });
    if (commentsAt(finding.location).hasCatchAll(offsetOf(finding.location))) {
      finding.notes.push_back(
          {finding.location, "to accept it, the comment has to name the check: " + kKeyword.str() +
                                 "(" + checkNameOf(finding.rule) + ")"});
    }
  }
  outcome.hiddenByComments +=
      std::erase_if(outcome.findings, [](const Finding& f) { return f.occurrences.empty(); });
  outcome.hiddenByComments += std::erase_if(outcome.gaps, [&](const Gap& gap) {
    if (gap.rule == kStatedFact) return false;
    if (gap.location.line != 0) return hidden(gap.rule, gap.location);
    return !gap.causes.empty() && llvm::all_of(gap.causes, [&](const Note& cause) {
      return hidden(gap.rule, cause.location);
    });
  });

  for (const auto& [path, suppressions] : files) {
    const std::optional<std::size_t> offset = suppressions.unmatched();
    if (!offset) continue;
    const SourceText& source = sources[path];
    const unsigned line = source.lineAt(*offset);
    return llvm::createStringError(displayPath(path) + ":" + llvm::Twine(line) + ":" +
                                   llvm::Twine(*offset - source.offsetOf(line, 1) + 1) +
                                   ": unmatched '" +
                                   source.bytes().substr(*offset).take_while(llvm::isAlpha) +
                                   "'; both ends of a block must list the same checks");
  }
  return llvm::Error::success();
}

}  // namespace crl
