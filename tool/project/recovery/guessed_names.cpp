#include "project/recovery/guessed_names.h"

#include <clang/Basic/CharInfo.h>
#include <llvm/ADT/StringExtras.h>

#include "model/finding_places.h"

namespace crl {
namespace {

using llvm::StringRef;

struct Guess {
  const char* type;
  const char* number;
};
/// One number is the size of a warp, so that code which steps by that gets no alarm.
constexpr Guess kGuesses[] = {{"float", "32"}, {"double", "128"}};
/// An unknown type hides the errors in what uses it, so one parse does not show all names.
constexpr int kParsesPerGuess = 3;

enum class Use : std::uint8_t { Other, Type, Constant };

bool isWord(StringRef text) { return !text.empty() && clang::isAsciiIdentifierStart(text[0]); }

/// What is called, or stands as a statement, may be a barrier, so it is left as it is.
Use useOf(const ParseLog::Error& error, llvm::ArrayRef<SeenToken> tokens) {
  const StringRef name = error.wantedName;
  bool isType = StringRef(error.message).starts_with("unknown type name");
  bool isCalled = false;
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    if (tokens[at].text != name) continue;
    const StringRef before = tokens[at - 1].text;
    const StringRef after = tokens[at + 1].text;
    if (llvm::is_contained({"::", ".", "->"}, before) || after == "::") return Use::Other;
    if (llvm::is_contained({";", "{", "}", ")", "else"}, before) &&
        llvm::is_contained({";", "{", "}", "if", "for", "while"}, after))
      return Use::Other;
    isType |= isWord(after);
    isCalled |= after == "(";
  }
  if (isType) return Use::Type;
  return !isCalled && name == name.upper() ? Use::Constant : Use::Other;
}

/// Returns whether `log` lacks a name that has no flag yet.
bool addFlags(const ParseLog& log, const Guess& guess, std::vector<std::string>& flags) {
  const std::size_t known = flags.size();
  std::set<std::string> seen;
  for (const ParseLog::Error& error : log.errors) {
    if (!error.isUndeclared || !isWord(error.wantedName) || !seen.insert(error.wantedName).second)
      continue;
    const Use use = useOf(error, log.tokens);
    std::string flag =
        "-D" + error.wantedName + "=" + (use == Use::Type ? guess.type : guess.number);
    // As in `real4`.
    if (use == Use::Type && llvm::is_contained({'2', '3', '4'}, error.wantedName.back()) &&
        !llvm::isDigit(StringRef(error.wantedName).drop_back().back()))
      flag += error.wantedName.back();
    if (use != Use::Other && !llvm::is_contained(flags, flag)) flags.push_back(std::move(flag));
  }
  return flags.size() > known;
}

/// Each with a note on the guesses. Guesses that do not fit each other cause the other classes.
std::vector<Finding> missingBarriersUnder(const Guess& guess, const ParseLog& first,
                                          const Reparser& reparser) {
  std::vector<std::string> flags;
  const ParseLog* log = &first;
  for (int parses = 0; parses < kParsesPerGuess && addFlags(*log, guess, flags); ++parses) {
    log = reparser.parse(flags);
    if (log == nullptr) return {};
  }
  std::vector<Finding> found;
  for (KernelReport& kernel : flags.empty() ? std::vector<KernelReport>() : reparser.analyse()) {
    for (Finding& finding : kernel.findings) {
      if (finding.harm != StoreClass::MissingSync || finding.level == Level::Note) continue;
      // The remedy stays last.
      finding.notes.insert(finding.notes.end() - 1,
                           {finding.location, "this is with the guesses " + llvm::join(flags, " ") +
                                                  ", and other values race as well"});
      found.push_back(std::move(finding));
    }
  }
  return found;
}

bool isSameRace(const Finding& a, const Finding& b) {
  return a.kernel == b.kernel && a.location == b.location && a.via == b.via && a.other == b.other;
}

void add(Finding finding, KernelReport& kernel) {
  if (llvm::any_of(kernel.findings,
                   [&](const Finding& f) { return f.location == finding.location; }))
    return;
  const Location& at = storeOf(finding);
  const auto isIt = [&](const StoreReport& store) {
    return store.location.file == at.file && store.location.line == at.line &&
           store.location.column == at.column && store.storeClass == StoreClass::Undecided;
  };
  for (StoreReport& store : llvm::make_filter_range(kernel.stores, isIt)) {
    store.storeClass = finding.harm;
    store.reason.clear();
  }
  kernel.findings.push_back(std::move(finding));
}

}  // namespace

void addRacesUnderGuessedNames(const ParseLog& log, const Reparser& reparser,
                               std::vector<KernelReport>& kernels) {
  // What a missing header declares may be anything.
  if (!log.missingHeaders.empty() ||
      !llvm::is_contained(llvm::map_range(kernels, std::mem_fn(&KernelReport::loss)),
                          Loss::ParseError))
    return;
  std::vector<Finding> first = missingBarriersUnder(kGuesses[0], log, reparser);
  if (first.empty()) return;
  const std::vector<Finding> second = missingBarriersUnder(kGuesses[1], log, reparser);
  for (Finding& finding : first) {
    const auto kernel = llvm::find_if(kernels, [&](const KernelReport& report) {
      return report.name == finding.kernel && report.loss == Loss::ParseError;
    });
    if (kernel != kernels.end() &&
        llvm::any_of(second, [&](const Finding& other) { return isSameRace(finding, other); }))
      add(std::move(finding), *kernel);
  }
}

}  // namespace crl
