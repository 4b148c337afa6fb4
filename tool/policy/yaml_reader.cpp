#include "policy/yaml_reader.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

#include "files/paths.h"
#include "files/printable.h"
#include "files/text_file.h"

namespace crl {

namespace yaml = llvm::yaml;

struct YamlFile {
  std::string path;
  llvm::SourceMgr& sources;
  yaml::Stream& stream;
};

Location YamlValue::location() const {
  if (!llvm::isa_and_nonnull<yaml::ScalarNode>(node_)) return {file_->path};
  const auto [line, column] = file_->sources.getLineAndColumn(node_->getSourceRange().Start);
  const auto [endLine, endColumn] = file_->sources.getLineAndColumn(node_->getSourceRange().End);
  return {file_->path, line, column, endLine, endColumn};
}

bool YamlValue::isList() const { return llvm::isa_and_nonnull<yaml::SequenceNode>(node_); }

bool YamlValue::flag() const {
  const std::string written = text();
  const std::optional<bool> value = yaml::parseBool(written);
  if (!value) reject("expected true or false, not '" + written + "'");
  return value.value_or(false);
}

void YamlValue::reject(const llvm::Twine& message) const {
  if (node_ == nullptr) return;
  file_->stream.printError(key_ != nullptr && llvm::isa<yaml::NullNode>(node_) ? key_ : node_,
                           message);
}

std::string YamlValue::text() const {
  llvm::SmallString<64> storage;
  if (const auto* scalar = llvm::dyn_cast_or_null<yaml::ScalarNode>(node_)) {
    return scalar->getValue(storage).str();
  }
  if (const auto* alias = llvm::dyn_cast_or_null<yaml::AliasNode>(node_)) {
    const llvm::SMLoc star = llvm::SMLoc::getFromPointer(alias->getName().data() - 1);
    file_->stream.printError({star, star}, "a value that starts with '*' needs quotes");
  }
  reject("expected a single value");
  return "";
}

unsigned YamlValue::number() const {
  unsigned value = 0;
  const std::string written = text();
  if (!llvm::to_integer(written, value, 10)) reject("expected a number, not '" + written + "'");
  return value;
}

void YamlValue::eachItem(llvm::function_ref<void(YamlValue)> visit) const {
  if (auto* list = llvm::dyn_cast_or_null<yaml::SequenceNode>(node_)) {
    for (yaml::Node& item : *list) visit({*file_, &item});
  } else if (node_ != nullptr && !llvm::isa<yaml::NullNode>(node_)) {
    visit(*this);
  }
}

void YamlValue::eachEntry(llvm::function_ref<void(YamlValue, YamlValue)> visit) const {
  if (node_ == nullptr || llvm::isa<yaml::NullNode>(node_)) return;
  auto* mapping = llvm::dyn_cast<yaml::MappingNode>(node_);
  if (mapping == nullptr) {
    reject("expected 'key: value' pairs");
    return;
  }
  llvm::StringSet<> seen;
  for (yaml::KeyValueNode& entry : *mapping) {
    const YamlValue key(*file_, entry.getKey());
    if (!seen.insert(key.text()).second) key.reject("the key '" + key.text() + "' stands twice");
    visit(key, {*file_, entry.getValue(), entry.getKey()});
  }
}

void YamlValue::readFields(std::initializer_list<Field> fields) const {
  eachEntry([&](YamlValue key, YamlValue value) {
    const std::string name = key.text();
    const auto* field = llvm::find_if(fields, [&](const Field& f) { return f.key == name; });
    if (field != fields.end()) {
      field->read(value);
      return;
    }
    const auto keys = llvm::map_range(fields, [](const Field& f) { return f.key; });
    key.reject("unknown key '" + name + "'; the keys here are " + llvm::join(keys, ", "));
  });
}

void YamlValue::requireVersionOne() const {
  if (const unsigned version = number(); version != 1) {
    reject("this release reads version 1 of the format, not version " + llvm::Twine(version));
  }
}

llvm::Error readYamlFile(const std::string& path, llvm::function_ref<void(YamlValue)> read) {
  llvm::Expected<std::string> bytes = readTextFile(path);
  if (!bytes) return bytes.takeError();
  const std::string text = validUtf8(*bytes);  // A comment in Latin-1 does no harm.

  std::string firstError;
  llvm::SourceMgr sources;
  sources.setDiagHandler(
      [](const llvm::SMDiagnostic& problem, void* destination) {
        std::string& error = *static_cast<std::string*>(destination);
        if (!error.empty()) return;
        error = (llvm::Twine(problem.getLineNo()) + ":" + llvm::Twine(problem.getColumnNo() + 1) +
                 ": " + problem.getMessage())
                    .str();
      },
      &firstError);
  yaml::Stream stream(text, sources);
  YamlFile file{realPath(path), sources, stream};
  bool first = true;
  for (yaml::Document& document : stream) {
    const YamlValue root(file, document.getRoot());
    if (std::exchange(first, false)) {
      read(root);
    } else if (!llvm::isa_and_nonnull<yaml::NullNode>(document.getRoot())) {
      root.reject("unexpected text after the end of the document");
    }
    if (!firstError.empty()) break;
  }
  if (firstError.empty()) return llvm::Error::success();
  // The parser takes such a line for the rest of the value above it.
  if (!text.starts_with('{') && llvm::StringRef(text).contains("\n\t")) {
    firstError += " (YAML is indented with spaces, not tabs)";
  }
  if (llvm::StringRef(text).contains("\u00A0")) firstError += " (the file has a no-break space)";
  return llvm::createStringError(path + ":" + firstError);
}

}  // namespace crl
