#include "project/recovery/parser_files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>

#include "files/open_buffers.h"
#include "files/paths.h"
#include "files/source_text.h"
#include "files/text_file.h"
#include "project/scanning/respelling.h"

namespace crl {

using llvm::MemoryBuffer;
using llvm::vfs::Status;

class ParserFiles::OpenNode : public llvm::vfs::File {
 public:
  explicit OpenNode(const Node& node) : node_(node) {}

  llvm::ErrorOr<Status> status() override { return node_.status; }
  llvm::ErrorOr<std::string> getName() override { return node_.realPath; }
  llvm::ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const llvm::Twine& /*name*/,
                                                         int64_t /*size*/, bool /*needsNul*/,
                                                         bool /*isVolatile*/) override {
    return MemoryBuffer::getMemBuffer(node_.content->getBuffer(), node_.dependency.path, false);
  }
  std::error_code close() override { return {}; }

 private:
  const Node& node_;
};

ParserFiles::ParserFiles(std::vector<std::string> systemDirs)
    : ProxyFileSystem(llvm::vfs::getRealFileSystem()), systemDirs_(std::move(systemDirs)) {}

std::string ParserFiles::addToMemory(llvm::StringRef name, llvm::StringRef bytes) {
  const auto add = [&](const std::string& path, llvm::sys::fs::file_type type) -> Node& {
    Node& node = nodes_[path];
    node.dependency.path = node.realPath = path;
    node.status = Status(path, llvm::vfs::getNextVirtualUniqueID(), {}, 0, 0, bytes.size(), type,
                         llvm::sys::fs::all_read);
    return node;
  };
  add(kMemoryDir.str(), llvm::sys::fs::file_type::directory_file);
  Node& file = add((kMemoryDir + "/" + name).str(), llvm::sys::fs::file_type::regular_file);
  file.content = MemoryBuffer::getMemBuffer(bytes, file.realPath, false);
  return file.realPath;
}

llvm::StringRef ParserFiles::textOf(const std::string& path) {
  const Node& node = lookUp(path);
  return node.content ? node.content->getBuffer() : "";
}

std::vector<Dependency> ParserFiles::dependencies() const {
  std::vector<Dependency> all;
  for (const auto& [path, node] : nodes_) {
    if (!isWithin(path, kMemoryDir)) all.push_back(node.dependency);
  }
  return all;
}

std::error_code ParserFiles::getRealPath(const llvm::Twine& path,
                                         llvm::SmallVectorImpl<char>& real) {
  if (!openBufferOf(path.str())) return ProxyFileSystem::getRealPath(path, real);
  const std::string found = realPath(path.str());
  real.assign(found.begin(), found.end());
  return {};
}

llvm::ErrorOr<Status> ParserFiles::status(const llvm::Twine& path) {
  return lookUp(path.str()).status;
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> ParserFiles::openFileForRead(
    const llvm::Twine& path) {
  const Node& node = lookUp(path.str());
  if (!node.status) return node.status.getError();
  if (!node.content) return std::errc::is_a_directory;
  return std::make_unique<OpenNode>(node);
}

const ParserFiles::Node& ParserFiles::lookUp(const std::string& path) {
  const auto [entry, isNew] = nodes_.try_emplace(path);
  Node& node = entry->second;
  if (!isNew) return node;
  node.dependency = inspect(path);
  if (node.dependency.kind == Dependency::Kind::Missing) return node;
  node.status = getUnderlyingFS().status(path);
  if (const std::string* text = openBufferOf(path)) {
    node.realPath = realPath(path);
    if (!node.status) {
      node.status = Status(path, {0, llvm::xxh3_64bits(node.realPath)}, {}, 0, 0, 0,
                           llvm::sys::fs::file_type::regular_file, llvm::sys::fs::all_read);
    }
    setContent(node, MemoryBuffer::getMemBuffer(*text));
    return node;
  }
  if (node.status && !node.status->isDirectory()) {
    if (const std::error_code error = read(node)) node.status = error;
  }
  return node;
}

std::error_code ParserFiles::read(Node& node) {
  const std::string& path = node.dependency.path;
  // A pipe or a device might never end.
  if (!node.status->isRegularFile()) return std::make_error_code(std::errc::not_supported);
  auto file = getUnderlyingFS().openFileForRead(path);
  if (!file) return file.getError();
  auto content = (*file)->getBuffer(path, -1, true, /*IsVolatile=*/!isSystemFile(path));
  if (!content) return content.getError();
  const auto name = (*file)->getName();
  node.realPath = name ? *name : path;
  setContent(node, std::move(*content));
  return {};
}

bool ParserFiles::isSystemFile(llvm::StringRef path) const {
  return llvm::any_of(systemDirs_,
                      [&](llvm::StringRef directory) { return isWithin(path, directory); });
}

void ParserFiles::setContent(Node& node, std::unique_ptr<MemoryBuffer> content) {
  node.dependency.content = hashContent(node.realPath, content->getBuffer());
  node.content = isSystemFile(node.dependency.path) ? std::move(content)
                                                    : respell(node.realPath, content->getBuffer());
  node.status = Status::copyWithNewSize(*node.status, node.content->getBufferSize());
}

std::unique_ptr<MemoryBuffer> ParserFiles::respell(const std::string& path, llvm::StringRef text) {
  text.consume_front(kByteOrderMark);  // Clang would count it as three columns.
  Respelling respelling = respellForClang(text);
  if (amend) amend(path, respelling);
  if (!respelling.insertions.empty()) {
    const SourceText source(respelling.text);
    for (const std::size_t offset : respelling.insertions) {
      const unsigned line = source.lineAt(offset);
      insertions_[{path, line}].insert(offset - source.offsetOf(line, 1) + 1);
    }
  }
  return MemoryBuffer::getMemBufferCopy(respelling.text);
}

void ParserFiles::restoreColumns(Location& location) const {
  const auto restore = [&](unsigned line, unsigned& column) {
    const auto added = insertions_.find({location.file, line});
    if (added != insertions_.end())
      column -= std::distance(added->second.begin(), added->second.lower_bound(column));
  };
  restore(location.line, location.column);
  restore(location.endLine, location.endColumn);
}

}  // namespace crl
