#pragma once

#include <poll.h>

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lsp/check.h"
#include "project/workers/child_process.h"

namespace crl {

/// The open documents, by their real paths. It decides when each is checked, and keeps the latest
/// verdicts. Nothing in it blocks.
class Workspace {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Workspace(Linter linter) : linter_(std::move(linter)) {}

  /// A document that is not to be checked, such as a project file, still stands in for its file.
  void open(const std::string& path, std::string text, bool isChecked);
  void edit(const std::string& path, std::string text);
  void close(const std::string& path);
  /// After a change on the disk.
  void recheckAll();

  /// Collects the checks that have ended and starts those that are due. Returns the documents that
  /// have new verdicts, or whose wait is over.
  std::vector<std::string> advance();
  /// `advance` has work to do when one of these is readable, or at the deadline.
  std::vector<pollfd> descriptors() const;
  std::optional<Clock::time_point> deadline() const;
  bool isBusy() const;
  /// Whether a check of the document is running or is to come.
  bool isBusy(const std::string& path) const;

  /// Null if the document is not open.
  const SourceText* textOf(const std::string& path) const;
  /// Whether verdicts on its present text are to come soon.
  bool isAwaited(const std::string& path) const;
  /// Whether it has them.
  bool isCurrent(const std::string& path) const;
  /// Of each document that has any, moved to its present text.
  std::map<std::string, Verdicts> verdicts() const;

 private:
  struct Document {
    SourceText text;
    bool isChecked = false;
    Clock::time_point touched;
    std::optional<Clock::time_point> awaitedUntil;
    std::optional<Checked> checked;
    bool isSlow = false;  ///< Its full check takes long enough for a quick one to be worth it.

    std::optional<Depth> next;
    Clock::time_point due;
    std::unique_ptr<ChildProcess> job;
    Depth running = Depth::Full;
    Clock::time_point started;
  };

  static void touch(Document& document, Clock::duration patience);
  static void schedule(Document& document, Depth depth, Clock::duration delay);
  void start(const std::string& path, Document& document);
  static bool finish(const std::string& path, Document& document,
                     llvm::Expected<std::string> bytes);
  /// When a full check that the user is waiting for has to give way to a quick one.
  static std::optional<Clock::time_point> slowAt(const Document& document);
  bool mayStart(const Document& document) const;

  Linter linter_;
  std::map<std::string, Document> documents_;
};

}  // namespace crl
