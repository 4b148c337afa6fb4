#include "project/recovery/causes.h"
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/Path.h>

namespace crl {

using llvm::StringRef;

Causes::Causes(const Unit& unit, const ParseLog& log, const clang::SourceManager& sources)
    : unit(unit), log(log), sources(sources) {
  for (const MissingHeader& header : log.missingHeaders) {
    if (!firstMissing_ && !unit.replacedHeaders.contains(header.name)) firstMissing_ = &header;
  }
}

Location Causes::orUnit(const Location& location) const {
  return location.file.empty() ? Location{unit.path} : location;
}

std::string Causes::describe(const ParseLog::Error& error) const {
  const Location at = placeOf(error.location);
  return (llvm::sys::path::filename(at.file) + ":" + llvm::Twine(at.line) + ": " + error.message)
      .str();
}

const std::string& Causes::likelyReplaced(const ParseLog::Error& error) const {
  // A library's folder is mostly named as its namespace is.
  const auto found = llvm::find_if(unit.replacedHeaders, [&](StringRef header) {
    return StringRef(error.message).contains(header.split('/').first);
  });
  return found != unit.replacedHeaders.end() ? *found : *unit.replacedHeaders.begin();
}

std::string Causes::likelyMissing() const {
  if (firstMissing_) return firstMissing_->name;
  return unit.replacedHeaders.empty() ? "" : likelyReplaced(log.errors.front());
}

std::string Causes::remedyFor(const ParseLog::Error& error) const {
  const StringRef name = error.isUndeclared ? StringRef(error.wantedName) : "";
  if (firstMissing_) return remedyForHeader(firstMissing_->name);
  if (name.size() > 1 && name.upper() == name)
    return "if the build defines it, add '-- -D" + name.str() + "=<value>'";
  return unit.replacedHeaders.empty() ? "" : remedyForHeader(likelyReplaced(error));
}

std::string Causes::remedyForHeader(const std::string& header) {
  return "add '-- -I<the directory with " + header + ">'";
}

std::string Causes::remedyForInactive(const std::string& directive) {
  const std::string flag = flagThatEnables(directive);
  return flag.empty() ? "" : "add '-- " + flag + "' to analyse it";
}

}  // namespace crl
