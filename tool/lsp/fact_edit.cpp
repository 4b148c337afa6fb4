#include "lsp/fact_edit.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

#include "files/open_buffers.h"
#include "files/paths.h"
#include "files/text_file.h"
#include "policy/project_file.h"

namespace crl {
namespace {

using llvm::StringRef;
using Keys = llvm::ArrayRef<std::string>;
namespace yaml = llvm::yaml;

/// JSON's strings are YAML's too.
std::string scalar(StringRef text) {
  const auto isPlain = [](char letter) {
    return llvm::isAlnum(letter) || StringRef("_-.").contains(letter);
  };
  if (!text.empty() && text.front() != '-' && llvm::all_of(text, isPlain)) return text.str();
  return llvm::formatv("{0}", llvm::json::Value(text.str()));
}

/// It goes in front of what is there, since the parser tells only where a node starts.
class Insertion {
 public:
  Insertion(StringRef text, std::string item)
      : text_(text), item_(std::move(item)), lineEnd_(text.contains("\r\n") ? "\r\n" : "\n") {}

  std::string intoRoot(yaml::Node* root, Keys keys) const {
    auto* mapping = llvm::dyn_cast_or_null<yaml::MappingNode>(root);
    if (mapping == nullptr) return appended(keys, 0);
    const std::size_t first = offsetOf(mapping->getSourceRange().Start);
    const std::size_t opening = skipBlanks(text_.starts_with("---") ? 3 : 0);
    if (text_.substr(opening).starts_with("{")) return into(*mapping, opening, keys);
    return intoEntry(*mapping, keys).value_or(appended(keys, columnOf(first)));
  }

 private:
  std::size_t offsetOf(llvm::SMLoc place) const { return place.getPointer() - text_.begin(); }
  std::size_t columnOf(std::size_t offset) const {
    return offset - (text_.rfind('\n', offset) + 1);
  }

  /// Passes over comments too.
  std::size_t skipBlanks(std::size_t offset) const {
    while ((offset = text_.find_first_not_of(" \t\r\n", offset)) < text_.size() &&
           text_[offset] == '#')
      offset = text_.find('\n', offset);
    return std::min(offset, text_.size());
  }

  std::string replaced(std::size_t begin, std::size_t end, const std::string& with) const {
    return text_.take_front(begin).str() + with + text_.substr(end).str();
  }

  std::string flowValue(Keys keys) const {
    return keys.empty() ? "[" + item_ + "]" : "{" + flowEntry(keys) + "}";
  }
  std::string flowEntry(Keys keys) const {
    return scalar(keys.front()) + ": " + flowValue(keys.drop_front());
  }
  std::string blockEntry(Keys keys, std::size_t column) const {
    if (keys.size() == 1) return flowEntry(keys);
    return scalar(keys.front()) + ":" + newLine(column + 2) +
           blockEntry(keys.drop_front(), column + 2);
  }
  std::string newLine(std::size_t column) const { return lineEnd_ + std::string(column, ' '); }

  std::string appended(Keys keys, std::size_t column) const {
    const std::string gap = text_.empty() || text_.ends_with("\n") ? "" : lineEnd_;
    return text_.str() + gap + std::string(column, ' ') + blockEntry(keys, column) + lineEnd_;
  }

  /// Nothing if the mapping lacks the first key.
  std::optional<std::string> intoEntry(yaml::MappingNode& mapping, Keys keys) const {
    for (yaml::KeyValueNode& entry : mapping) {
      const auto* key = llvm::dyn_cast_or_null<yaml::ScalarNode>(entry.getKey());
      llvm::SmallString<32> storage;
      if (key == nullptr || key->getValue(storage) != keys.front()) continue;
      const std::size_t afterColon = text_.find(':', offsetOf(key->getSourceRange().End)) + 1;
      if (llvm::isa<yaml::NullNode>(entry.getValue()))
        return replaced(afterColon, afterColon, " " + flowValue(keys.drop_front()));
      return into(*entry.getValue(), skipBlanks(afterColon), keys.drop_front());
    }
    return std::nullopt;
  }

  std::string into(yaml::Node& node, std::size_t start, Keys keys) const {
    const auto intoFlow = [&](const std::string& first) {
      const bool isEmpty = StringRef("]}").contains(text_[skipBlanks(start + 1)]);
      return replaced(start + 1, start + 1, first + (isEmpty ? "" : ", "));
    };
    const std::size_t column = columnOf(start);
    if (auto* mapping = llvm::dyn_cast<yaml::MappingNode>(&node); mapping && !keys.empty()) {
      if (std::optional<std::string> text = intoEntry(*mapping, keys)) return *text;
      if (text_[start] == '{') return intoFlow(flowEntry(keys));
      return replaced(start, start, blockEntry(keys, column) + newLine(column));
    }
    if (const auto* single = llvm::dyn_cast<yaml::ScalarNode>(&node); single && keys.empty()) {
      llvm::SmallString<32> storage;
      return replaced(start, start + single->getRawValue().rtrim().size(),
                      "[" + item_ + ", " + scalar(single->getValue(storage)) + "]");
    }
    if (!llvm::isa<yaml::SequenceNode>(node) || !keys.empty()) return text_.str();
    return text_[start] == '[' ? intoFlow(item_)
                               : replaced(start, start, "- " + item_ + newLine(column));
  }

  StringRef text_;
  std::string item_;
  std::string lineEnd_;
};

llvm::Error validate(const std::string& file, const std::string& text) {
  setOpenBuffers({{realPath(file), text}});
  const llvm::scope_exit restore([] { setOpenBuffers({}); });
  return readProjectFile(file).takeError();
}

}  // namespace

std::string withFact(StringRef text, const std::string& kernel, const FactHint& fact) {
  llvm::SourceMgr sources;
  yaml::Stream stream(text, sources);
  return Insertion(text, scalar(fact.item))
      .intoRoot(stream.begin()->getRoot(), {"kernels", kernel, fact.key});
}

llvm::Error stateFact(const std::string& file, const std::string& kernel, const FactHint& fact) {
  std::string text = "version: 1\n";
  if (llvm::sys::fs::exists(file)) {
    if (llvm::Error error = readTextFile(file).moveInto(text)) return error;
    if (llvm::Error error = validate(file, text)) return error;
  }
  const std::string edited = withFact(text, kernel, fact);
  if (edited == text || llvm::errorToBool(validate(file, edited))) {
    return llvm::createStringError("'" + file + "' has a layout that cannot be extended; add '" +
                                   fact.key + ": " + fact.item + "' for the kernel '" + kernel +
                                   "' by hand");
  }
  return replaceFile(file, edited);
}

}  // namespace crl
