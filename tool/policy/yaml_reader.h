#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <initializer_list>
#include <string>

#include "model/location.h"

namespace llvm::yaml {
class Node;
}

namespace crl {

struct YamlFile;

/// A value in a YAML or JSON file. It can be read once. A value of the wrong kind is recorded as
/// the file's error, with its position, and reads as empty.
class YamlValue {
 public:
  YamlValue(YamlFile& file, llvm::yaml::Node* node, llvm::yaml::Node* key = nullptr)
      : file_(&file), node_(node), key_(key) {}

  std::string text() const;
  unsigned number() const;
  bool flag() const;
  bool isList() const;
  /// Of a single value.
  Location location() const;
  /// Visits the items of a list. A lone value counts as a list of one.
  void eachItem(llvm::function_ref<void(YamlValue)> visit) const;
  /// Visits a mapping. A key that stands twice is an error.
  void eachEntry(llvm::function_ref<void(YamlValue key, YamlValue value)> visit) const;

  struct Field {
    llvm::StringRef key;
    llvm::function_ref<void(YamlValue)> read;
  };
  /// Reads a mapping in which any other key is an error.
  void readFields(std::initializer_list<Field> fields) const;

  /// Reads the version of a file's format, and refuses any but 1.
  void requireVersionOne() const;

  void reject(const llvm::Twine& message) const;

 private:
  YamlFile* file_;
  llvm::yaml::Node* node_;
  llvm::yaml::Node* key_;  ///< Stands in for an empty value, which has no position.
};

/// Returns the first error in the file, as "file:line:column: message".
llvm::Error readYamlFile(const std::string& path, llvm::function_ref<void(YamlValue)> read);

}  // namespace crl
