#include "project/planning/database_entries.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "files/paths.h"
#include "files/printable.h"
#include "files/text_file.h"

namespace crl {
namespace {

using Json = nlohmann::json;
using llvm::StringRef;

/// Returns the key that is missing or has the wrong type, or an empty one.
StringRef convert(const Json& object, DatabaseEntry& entry) {
  const auto read = [&](const char* key, std::string& text) {
    const auto value = object.find(key);
    if (value == object.end() || !value->is_string()) return false;
    value->get_to(text);
    return true;
  };
  if (!read("directory", entry.directory)) return "directory";
  if (!read("file", entry.file)) return "file";
  if (const auto words = object.find("arguments"); words != object.end()) {
    if (!words->is_array() || !llvm::all_of(*words, std::mem_fn(&Json::is_string)))
      return "arguments";
    words->get_to(entry.arguments);
  }
  return !entry.arguments.empty() || read("command", entry.command) ? "" : "command";
}

/// llvm::json can only build the whole document, which takes several times its size.
class Reader {
 public:
  Reader(std::string name, TakeEntry take) : name_(std::move(name)), take_(take) {}

  /// Throws for an error in the syntax. Read again, it passes over the entries that it has had.
  template <typename Input>
  llvm::Error read(Input& input) {
    std::size_t index = 0;
    const auto keeps = [&](int depth, Json::parse_event_t event, Json& item) {
      using enum Json::parse_event_t;
      if (depth != 1 || event == object_start || event == array_start || event == key) return true;
      if (fault_.empty() && index++ == taken_) add(item);
      return false;
    };
    if (!Json::parse(input, keeps).is_array()) fault_ = "it must be an array of entries";
    return fault_.empty() ? llvm::Error::success() : refusal("", fault_);
  }

  /// With the position where editors look for it.
  llvm::Error refusal(StringRef text, const Json::parse_error& error) const {
    const StringRef before = text.take_front(error.byte - 1);
    const std::string position = ":" + std::to_string(before.count('\n') + 1) + ":" +
                                 std::to_string(before.size() - before.rfind('\n'));
    // What is left out names the library's exception, and quotes the text at any length.
    return refusal(position, StringRef(error.what()).split(" - ").second.split("; last").first);
  }

 private:
  void add(const Json& value) {
    DatabaseEntry entry;
    if (const StringRef key = convert(value, entry); !key.empty()) {
      fault_ = ("entries[" + llvm::Twine(taken_) + "]." + key + " is missing or malformed").str();
      return;
    }
    ++taken_;
    take_(std::move(entry));
  }

  llvm::Error refusal(StringRef position, StringRef cause) const {
    return llvm::createStringError(name_ + position + ": not a compilation database: " + cause);
  }

  std::string name_;
  TakeEntry take_;
  std::size_t taken_ = 0;
  std::string fault_;
};

}  // namespace

llvm::Error readDatabase(const std::string& file, TakeEntry take) {
  Reader reader(displayPath(file), take);
  std::string text;
  try {
    try {
      std::ifstream stream(file, std::ios::binary);
      return reader.read(stream);
    } catch (const Json::parse_error&) {
      // The file may be unreadable, or merely have a path that is not UTF-8.
      if (llvm::Error error = readTextFile(displayPath(file)).moveInto(text)) return error;
      text = validUtf8(text);
      return reader.read(text);
    }
  } catch (const Json::parse_error& error) {
    return reader.refusal(text, error);
  } catch (const std::exception& error) {  // Such as a number that is too large.
    return llvm::createStringError("cannot read '" + displayPath(file) + "': " + error.what());
  }
}

}  // namespace crl
