#include "lsp/workspace.h"

#include <fcntl.h>
#include <llvm/ADT/STLExtras.h>
#include <unistd.h>

#include "files/file_kind.h"
#include "files/text_file.h"
#include "project/workers/archive.h"

namespace crl {
namespace {

using namespace std::chrono_literals;

/// Takes the changes of one keystroke or paste as one.
constexpr auto kAfterEdit = 20ms;
/// A pause in typing. The work that nobody is waiting for starts only then.
constexpr auto kAfterPause = 300ms;
/// A full check below this is not worth a quick one before it.
constexpr auto kFastEnough = 250ms;
/// How long requests, and the diagnostics on changed lines, wait for a check.
constexpr auto kPatience = 5s;
/// With an empty cache, the system headers have to be precompiled first.
constexpr auto kPatienceAtFirst = 60s;
/// Each has a worker for every core already. With two, a long check does not hold up all others.
constexpr std::ptrdiff_t kChecksAtOnce = 2;
/// A check that no request waits for yields to the editor and to builds.
constexpr int kBackgroundNiceness = 10;

}  // namespace

void Workspace::open(const std::string& path, std::string text, bool isChecked) {
  documents_.erase(path);
  if (llvm::expectedToOptional(readTextFile(path)) != text) recheckAll();
  Document& document =
      documents_.emplace(path, Document{SourceText(std::move(text)), isChecked}).first->second;
  touch(document, kPatienceAtFirst);
  schedule(document, Depth::Prepare, {});
}

void Workspace::edit(const std::string& path, std::string text) {
  Document& document = documents_.at(path);
  document.text = SourceText(std::move(text));
  recheckAll();
  touch(document, kPatience);
  schedule(document, document.isSlow ? Depth::Quick : Depth::Full, kAfterEdit);
}

void Workspace::close(const std::string& path) {
  const bool isSaved =
      llvm::expectedToOptional(readTextFile(path)) == documents_.at(path).text.bytes();
  documents_.erase(path);
  if (!isSaved) recheckAll();
}

/// The cache spares the units that the change does not reach.
void Workspace::recheckAll() {
  for (Document& document : llvm::make_second_range(documents_)) {
    const bool wantsQuick = document.awaitedUntil && document.isSlow;
    schedule(document, wantsQuick ? Depth::Quick : Depth::Full,
             document.awaitedUntil ? kAfterEdit : kAfterPause);
  }
}

void Workspace::touch(Document& document, Clock::duration patience) {
  document.touched = Clock::now();
  if (document.isChecked) document.awaitedUntil = document.touched + patience;
}

/// Cancels a check that is running. Precompiling goes on, or steady typing would never let it end.
void Workspace::schedule(Document& document, Depth depth, Clock::duration delay) {
  if (!document.isChecked || document.next == Depth::Prepare) return;
  if (document.job && document.running != Depth::Prepare) {
    document.job.reset();
  }
  document.next = depth;
  document.due = Clock::now() + delay;
}

std::optional<Workspace::Clock::time_point> Workspace::slowAt(const Document& document) {
  if (!document.job || document.running != Depth::Full || !document.awaitedUntil ||
      !document.checked)
    return std::nullopt;
  return document.started + kFastEnough;
}

bool Workspace::mayStart(const Document& document) const {
  if (!document.next || document.job) return false;
  const auto all = llvm::make_second_range(documents_);
  return llvm::count_if(all, [](const Document& other) { return other.job != nullptr; }) <
             kChecksAtOnce ||
         llvm::none_of(
             all, [&](const Document& other) { return other.touched > document.touched; });
}

std::vector<std::string> Workspace::advance() {
  std::vector<std::string> changed;
  std::vector<std::pair<const std::string, Document>*> latestFirst;
  for (auto& entry : documents_) {
    auto& [path, document] = entry;
    latestFirst.push_back(&entry);
    if (auto bytes = document.job ? document.job->collect() : std::nullopt) {
      if (finish(path, document, std::move(*bytes))) changed.push_back(path);
    }
    if (const auto limit = slowAt(document); limit && *limit < Clock::now()) {
      document.isSlow = true;
      schedule(document, Depth::Quick, {});
    }
    if (!document.awaitedUntil || Clock::now() < *document.awaitedUntil) continue;
    document.awaitedUntil.reset();
    changed.push_back(path);
    // A header may have hundreds of includers. Those that are done stay in the cache.
    const bool isHeader =
        kindOf(path) == FileKind::CudaHeader || kindOf(path) == FileKind::OtherHeader;
    if (isHeader && !document.checked && document.job && document.running == Depth::Full) {
      document.isSlow = true;
      schedule(document, Depth::Quick, {});
    }
  }
  std::ranges::sort(latestFirst, std::greater(), [](auto* entry) { return entry->second.touched; });
  for (auto* entry : latestFirst) {
    if (mayStart(entry->second) && entry->second.due <= Clock::now())
      start(entry->first, entry->second);
  }
  return changed;
}

void Workspace::start(const std::string& path, Document& document) {
  assert(document.next);
  document.running = *std::exchange(document.next, std::nullopt);
  document.started = Clock::now();
  document.job = std::make_unique<ChildProcess>([&] {
    dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO);  // The editor's messages are not for it.
    if (!document.awaitedUntil) std::ignore = nice(kBackgroundNiceness);
    std::map<std::string, std::string> buffers;
    for (const auto& [name, open] : documents_) buffers[name] = open.text.bytes();
    return archive::bytesOf(
        check(linter_, path, document.running, std::move(buffers), std::move(document.checked)));
  });
}

/// Returns whether the document has new verdicts.
bool Workspace::finish(const std::string& path, Document& document,
                       llvm::Expected<std::string> bytes) {
  document.job.reset();
  Verdicts verdicts;
  if (bytes) {
    llvm::StringRef rest = *bytes;
    archive::read(rest, verdicts);
  } else {
    verdicts = failedVerdicts(path, llvm::toString(bytes.takeError()));
  }
  if (document.running == Depth::Prepare) {
    document.awaitedUntil = Clock::now() + kPatience;
    schedule(document, Depth::Full, {});
    return false;
  }
  if (document.running == Depth::Quick) {
    schedule(document, Depth::Full, kAfterPause);
  } else if (Clock::now() - document.started > kFastEnough) {
    document.isSlow = true;  // For good, since a fast check may just have come from the cache.
  }
  Checked now{std::move(verdicts), document.text, document.running == Depth::Quick};
  if (std::optional<Checked>& before = document.checked) {
    now.doubts = std::move(before->doubts);
    if (before->isQuick && !now.isQuick && before->text.bytes() == now.text.bytes())
      addDifferences(before->verdicts, now.verdicts, now.doubts);
  }
  document.checked = std::move(now);
  document.awaitedUntil.reset();
  return true;
}

std::vector<pollfd> Workspace::descriptors() const {
  std::vector<pollfd> all;
  for (const Document& document : llvm::make_second_range(documents_)) {
    if (document.job) all.push_back({document.job->descriptor(), POLLIN, 0});
  }
  return all;
}

std::optional<Workspace::Clock::time_point> Workspace::deadline() const {
  std::optional<Clock::time_point> earliest;
  const auto consider = [&](Clock::time_point time) {
    earliest = std::min(earliest.value_or(time), time);
  };
  for (const Document& document : llvm::make_second_range(documents_)) {
    if (mayStart(document)) consider(document.due);
    if (const auto limit = slowAt(document)) consider(*limit);
    if (document.awaitedUntil) consider(*document.awaitedUntil);
    if (document.job && document.job->descriptor() < 0) consider(document.started);
  }
  return earliest;
}

bool Workspace::isBusy() const {
  return llvm::any_of(documents_, [&](const auto& entry) { return isBusy(entry.first); });
}

bool Workspace::isBusy(const std::string& path) const {
  return documents_.contains(path) && (documents_.at(path).job || documents_.at(path).next);
}

const SourceText* Workspace::textOf(const std::string& path) const {
  const auto found = documents_.find(path);
  return found == documents_.end() ? nullptr : &found->second.text;
}

bool Workspace::isAwaited(const std::string& path) const {
  return documents_.contains(path) && documents_.at(path).awaitedUntil;
}

bool Workspace::isCurrent(const std::string& path) const {
  if (!documents_.contains(path)) return false;
  const Document& document = documents_.at(path);
  return document.checked && document.checked->text.bytes() == document.text.bytes();
}

std::map<std::string, Verdicts> Workspace::verdicts() const {
  std::map<std::string, Verdicts> all;
  for (const auto& [path, document] : documents_) {
    if (!document.checked) continue;
    Verdicts& verdicts = all[path] = document.checked->verdicts;
    if (!isCurrent(path)) move(verdicts, path, LineChange(document.checked->text, document.text));
  }
  return all;
}

}  // namespace crl
