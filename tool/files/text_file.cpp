#include "files/text_file.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>
#include <unistd.h>

#include <filesystem>
#include <tuple>

#include "files/open_buffers.h"
#include "files/paths.h"

namespace crl {
namespace {

namespace fs = llvm::sys::fs;

std::error_code writeAll(llvm::raw_fd_ostream& stream, llvm::StringRef contents) {
  stream << contents;
  stream.flush();
  const std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

std::error_code writeInPlace(const std::string& path, llvm::StringRef contents) {
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error, fs::OF_Append);
  return error ? error : writeAll(stream, contents);
}

std::error_code writeAndRename(const std::string& path, llvm::StringRef contents) {
  fs::file_status old;
  const bool existed = !fs::status(path, old);
  if (existed) {
    if (const std::error_code error = fs::access(path, fs::AccessMode::Write)) return error;
  }
  // Not fs::TempFile, which would turn each percent sign of the folder into a random digit.
  const std::filesystem::path target(path);
  const std::string temporary =
      target.parent_path() / (".cuda-race-lint-" + std::to_string(getpid()) + ".tmp");
  int descriptor = -1;
  if (const auto error = fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew))
    return error;
  llvm::sys::RemoveFileOnSignal(temporary);
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  std::error_code error;
  if (existed) {
    // Only root may give a file away, and for others the new owner is the right one.
    std::ignore = fs::changeFileOwnership(descriptor, old.getUser(), old.getGroup());
    error = fs::setPermissions(descriptor, old.permissions());
  }
  if (!error) error = writeAll(stream, contents);
  if (!error && fsync(descriptor) != 0) error = llvm::errnoAsErrorCode();
  if (!error) error = fs::rename(temporary, path);
  if (error) std::ignore = fs::remove(temporary);
  llvm::sys::DontRemoveFileOnSignal(temporary);
  return error;
}

}  // namespace

llvm::StringRef whyNotText(llvm::StringRef bytes) {
  if (llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()}))
    return "the file is UTF-16; save it as UTF-8";
  // Compilers put up with a stray NUL, but text does not have many.
  constexpr std::size_t kBytesSampled = 1024;
  constexpr std::size_t kStrayNuls = 4;
  if (bytes.take_front(kBytesSampled).count('\0') > kStrayNuls)
    return "the file holds NUL bytes, so it is binary or UTF-16; save it as UTF-8";
  return "";
}

llvm::Expected<std::string> readTextFile(const std::string& path) {
  const auto buffer = readBytes(path);
  if (!buffer) {
    return llvm::createStringError("cannot read '" + path + "': " + buffer.getError().message());
  }
  llvm::StringRef text = (*buffer)->getBuffer();
  if (const llvm::StringRef cause = whyNotText(text); !cause.empty())
    return llvm::createStringError(path + ":1:1: " + cause);
  text.consume_front(kByteOrderMark);
  return text.str();
}

bool isStream(const std::string& path) {
  return path == "-" || path == "/dev/stdout" || path == "/dev/stderr" ||
         (fs::exists(path) && !fs::is_regular_file(path));
}

llvm::Error replaceFile(const std::string& path, llvm::StringRef contents) {
  const std::string real = realPath(path);
  const bool isDanglingLink = fs::is_symlink_file(real);
  const std::error_code error = isStream(path) || isDanglingLink ? writeInPlace(path, contents)
                                                                 : writeAndRename(real, contents);
  if (!error) return llvm::Error::success();
  const std::string name = path == "-" ? "to standard output" : "'" + path + "'";
  return llvm::createStringError("cannot write " + name + ": " + error.message());
}

}  // namespace crl
