#include "support/sandbox.h"

#include <gmock/gmock.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <fstream>
#include <sstream>

namespace crl::test {

namespace fs = std::filesystem;

nlohmann::json RunResult::json() const {
  nlohmann::json parsed = nlohmann::json::parse(out, nullptr, /*allow_exceptions=*/false);
  EXPECT_FALSE(parsed.is_discarded()) << "status " << status << "\n" << out << err;
  return parsed;
}

Sandbox::Sandbox() {
  llvm::SmallString<128> folder;
  if (const auto error = llvm::sys::fs::createUniqueDirectory("cuda-race-test", folder)) {
    throw std::system_error(error);
  }
  root_ = fs::canonical(folder.c_str());
  fs::create_directory(path());
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

fs::path Sandbox::path(const std::string& name) const {
  return name.empty() ? root_ / "tree" : root_ / "tree" / name;
}

void Sandbox::write(const std::string& name, const std::string& bytes) const {
  fs::create_directories(path(name).parent_path());
  std::ofstream(path(name), std::ios::binary) << bytes;
}

std::string Sandbox::read(const std::string& name) const { return readFile(path(name)); }

RunResult Sandbox::run(const Words& command) const {
  const std::string folder = path();
  const std::string out = root_ / "out";
  const std::string err = root_ / "err";
  fs::remove(out);
  fs::remove(err);
  std::vector<llvm::StringRef> words = {"env", "-C", folder,
                                        "XDG_CACHE_HOME=" CRL_BUILD_DIR "/tests/cache"};
  words.insert(words.end(), command.begin(), command.end());
  const std::array<std::optional<llvm::StringRef>, 3> streams = {"", out, err};
  const int status = llvm::sys::ExecuteAndWait("/usr/bin/env", words, std::nullopt, streams);
  return {status, readFile(out), readFile(err)};
}

RunResult Sandbox::lint(Words arguments) const {
  arguments.insert(arguments.begin(), CRL_BINARY);
  return run(arguments);
}

void expectRefusal(const RunResult& result, const std::string& cause) {
  EXPECT_EQ(result.status, 2) << cause;
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.err, testing::StartsWith("cuda-race-lint: error: "));
  EXPECT_THAT(result.err, testing::HasSubstr(cause));
  EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << result.err;
}

std::string readFile(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::vector<std::filesystem::path> manualPages() {
  std::vector<std::filesystem::path> pages;
  for (const char* folder : {CRL_SOURCE_DIR, CRL_SOURCE_DIR "/docs", CRL_SOURCE_DIR "/rules"}) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.path().extension() == ".md") pages.push_back(entry.path());
    }
  }
  return pages;
}

}  // namespace crl::test
