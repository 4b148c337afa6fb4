#include "lsp/server.h"

#include <llvm/Support/Path.h>
#include <unistd.h>

#include <list>

#include "files/file_kind.h"
#include "files/paths.h"
#include "files/printable.h"
#include "files/text_file.h"
#include "lsp/connection.h"
#include "lsp/fact_edit.h"
#include "lsp/positions.h"
#include "lsp/presenter.h"
#include "policy/project_files.h"
#include "project/scanning/source_tree.h"
#include "version.h"

namespace crl {
namespace {

namespace lsp = llvm::lsp;
namespace json = llvm::json;
using Reply = lsp::Callback<json::Value>;

/// Sources, project files, baselines and compilation databases.
constexpr llvm::StringLiteral kWatchedFiles =
    "**/*.{cu,cuh,h,hh,hpp,hxx,inl,inc,cc,cpp,cxx,yaml,yml,json}";

// LLVM's types lack these fields.

struct Handshake {
  bool showsProgress = false;
  bool watchesFiles = false;
};
bool fromJSON(const json::Value& value, Handshake& handshake, json::Path /*path*/) {
  const auto has = [&](std::initializer_list<llvm::StringRef> keys) {
    const json::Value* at = &value;
    for (const llvm::StringRef key : keys)
      at = at && at->getAsObject() ? at->getAsObject()->get(key) : nullptr;
    return at != nullptr && at->getAsBoolean() == true;
  };
  handshake = {has({"capabilities", "window", "workDoneProgress"}),
               has({"capabilities", "workspace", "didChangeWatchedFiles", "dynamicRegistration"})};
  return true;
}

struct Command {
  std::string name;
  std::vector<std::string> arguments;
};
bool fromJSON(const json::Value& value, Command& command, json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("command", command.name) &&
         mapper.map("arguments", command.arguments);
}

std::string pathOf(const lsp::URIForFile& uri) { return realPath(uri.file().str()); }

class Server {
 public:
  Server(Linter linter, std::optional<std::string> projectFile)
      : workspace_(std::move(linter)),
        projectFile_(std::move(projectFile)),
        connection_([this] { workUntilInput(); }) {
    lsp::MessageHandler& on = connection_.handlers();
    on.method("initialize", this, &Server::initialize);
    on.notification("initialized", this, &Server::initialized);
    on.method("shutdown", this, &Server::shutdown);
    on.notification("textDocument/didOpen", this, &Server::didOpen);
    on.notification("textDocument/didChange", this, &Server::didChange);
    on.notification("textDocument/didClose", this, &Server::didClose);
    on.notification("textDocument/didSave", this, &Server::diskChanged);
    on.notification("workspace/didChangeWatchedFiles", this, &Server::diskChanged);
    on.method("textDocument/hover", this, &Server::hover);
    on.method("textDocument/codeAction", this, &Server::codeAction);
    on.method("workspace/executeCommand", this, &Server::executeCommand);
  }

  bool run() {
    connection_.run();
    return isShutDown_;
  }

 private:
  void initialize(const Handshake& handshake, Reply reply) {
    client_ = handshake;
    const int wholeText = static_cast<int>(lsp::TextDocumentSyncKind::Full);
    reply(json::Object{
        {"serverInfo",
         json::Object{{"name", "cuda-race-lint"}, {"version", std::string(kVersion)}}},
        {"capabilities",
         json::Object{
             {"textDocumentSync",
              json::Object{{"openClose", true}, {"change", wholeText}, {"save", true}}},
             {"hoverProvider", true},
             {"codeActionProvider", json::Object{{"codeActionKinds", json::Array{"quickfix"}}}},
             {"executeCommandProvider",
              json::Object{{"commands", json::Array{kStateFactCommand}}}}}}});
  }

  void initialized(const lsp::NoParams& /*none*/) {
    if (!client_.watchesFiles) return;
    json::Object watch{
        {"id", "files"},
        {"method", "workspace/didChangeWatchedFiles"},
        {"registerOptions",
         json::Object{{"watchers", json::Array{json::Object{{"globPattern", kWatchedFiles}}}}}}};
    ask("client/registerCapability", json::Object{{"registrations", json::Array{std::move(watch)}}},
        [] {});
  }

  void shutdown(const lsp::NoParams& /*none*/, Reply reply) {
    isShutDown_ = true;
    for (const std::string& path : llvm::make_first_range(names_)) workspace_.close(path);
    names_.clear();
    answerWaiting();
    reply(nullptr);
  }

  void didOpen(const lsp::DidOpenTextDocumentParams& params) {
    if (isShutDown_) return;
    const lsp::TextDocumentItem& item = params.textDocument;
    const std::string path = pathOf(item.uri);
    shown_[path].version.reset();
    names_[path] = {item.uri, item.version};
    workspace_.open(
        path, item.text,
        kindOf(path) != FileKind::Foreign || llvm::StringRef(item.languageId).starts_with("cuda"));
  }

  void didChange(const lsp::DidChangeTextDocumentParams& params) {
    const std::string path = pathOf(params.textDocument.uri);
    if (!names_.contains(path)) return;
    std::string text = workspace_.textOf(path)->bytes().str();
    for (const lsp::TextDocumentContentChangeEvent& change : params.contentChanges) {
      const SourceText before(text);
      const std::size_t begin = change.range ? offsetOf(change.range->start, before) : 0;
      const std::size_t end = change.range ? offsetOf(change.range->end, before) : text.size();
      text.replace(begin, std::max(begin, end) - begin, change.text);
    }
    names_[path] = {params.textDocument.uri, params.textDocument.version};
    workspace_.edit(path, std::move(text));
  }

  void didClose(const lsp::DidCloseTextDocumentParams& params) {
    const std::string path = pathOf(params.textDocument.uri);
    // The file may be open under a second name, through a link.
    if (!names_.contains(path) || names_[path].uri != params.textDocument.uri) return;
    names_.erase(path);
    workspace_.close(path);
    publish({});
  }

  void diskChanged(const lsp::NoParams& /*none*/) { workspace_.recheckAll(); }

  void hover(const lsp::TextDocumentPositionParams& params, Reply reply) {
    const std::string path = pathOf(params.textDocument.uri);
    waiting_.emplace_back(path, [this, path, params, reply = std::move(reply)]() mutable {
      reply(Presenter(workspace_, names_).hover(path, params.position));
    });
  }

  void codeAction(const lsp::CodeActionParams& params, Reply reply) {
    // An editor asks for other kinds when it saves, and waits for the answer.
    const std::vector<std::string>& kinds = params.context.only;
    if (!kinds.empty() && !llvm::is_contained(kinds, "quickfix")) return reply(json::Array());
    const std::string path = pathOf(params.textDocument.uri);
    waiting_.emplace_back(
        path, [this, path, range = params.range, reply = std::move(reply)]() mutable {
          reply(Presenter(workspace_, names_).codeActions(path, range, projectFile_ != ""));
        });
  }

  void executeCommand(const Command& command, Reply reply) {
    llvm::Error error = stateOfferedFact(command);
    if (!error) {
      workspace_.recheckAll();
      return reply(nullptr);
    }
    reply(llvm::make_error<lsp::LSPError>(printable(llvm::toString(std::move(error))),
                                          lsp::ErrorCode::RequestFailed));
  }

  /// On the disk, since most editors would leave an edit of the project file in a hidden buffer.
  llvm::Error stateOfferedFact(const Command& command) {
    const std::vector<std::string>& words = command.arguments;
    if (command.name != kStateFactCommand || words.size() != 4 || projectFile_ == "")
      return llvm::createStringError("unknown command '" + command.name + "'");
    llvm::Expected<lsp::URIForFile> uri = lsp::URIForFile::fromURI(words[0]);
    if (!uri) return uri.takeError();
    const Presenter presenter(workspace_, names_);
    for (const Finding* finding : presenter.findingsIn(pathOf(*uri))) {
      const std::optional<FactHint>& hint = finding->hint;
      if (!hint || finding->kernel != words[1] || hint->key != words[2] || hint->item != words[3])
        continue;
      const std::string source = presenter.fileOfKernel(*finding);
      llvm::Expected<ProjectFiles> files = ProjectFiles::open({source}, projectFile_, {});
      if (!files) return files.takeError();
      std::string file = files->general().file;
      if (file.empty())
        file =
            SourceTree::rootAround(llvm::sys::path::parent_path(source)) + "/.cuda-race-lint.yaml";
      const SourceText* open = workspace_.textOf(realPath(file));
      if (open != nullptr && llvm::expectedToOptional(readTextFile(file)) != open->bytes())
        return llvm::createStringError("'" + file + "' has unsaved changes; save it first");
      return stateFact(file, finding->kernel, *hint);
    }
    return llvm::createStringError("the finding that this fact would clear is gone");
  }

  void ask(llvm::StringLiteral method, const json::Value& params,
           const std::function<void()>& onSuccess) {
    const auto onAnswer = [onSuccess](const json::Value& /*id*/,
                                      llvm::Expected<lsp::NoParams> answer) {
      if (!llvm::errorToBool(answer.takeError())) onSuccess();
    };
    connection_.handlers().outgoingRequest<json::Value, lsp::NoParams>(method, onAnswer)(
        params, ++requests_);
  }

  void workUntilInput() {
    while (true) {
      if (const std::vector<std::string> changed = workspace_.advance(); !changed.empty())
        publish(changed);
      answerWaiting();
      showProgress();
      std::vector<pollfd> descriptors = workspace_.descriptors();
      descriptors.push_back({STDIN_FILENO, POLLIN, 0});
      int timeout = -1;
      if (const auto deadline = workspace_.deadline()) {
        const auto left =
            std::chrono::ceil<std::chrono::milliseconds>(*deadline - Workspace::Clock::now());
        timeout = std::max(0, static_cast<int>(left.count()));
      }
      poll(descriptors.data(), descriptors.size(), timeout);
      if (descriptors.back().revents != 0) return;
    }
  }

  void answerWaiting() {
    std::erase_if(waiting_, [&](auto& request) {
      if (workspace_.isAwaited(request.first)) return false;
      request.second();
      return true;
    });
  }

  void showProgress() {
    if (!client_.showsProgress) return;
    const auto report = [this](json::Object value) {
      connection_.transport().notify(
          "$/progress", json::Object{{"token", progressToken_}, {"value", std::move(value)}});
    };
    if (progress_ == Progress::Hidden && workspace_.isBusy()) {
      progress_ = Progress::Requested;
      ask("window/workDoneProgress/create", json::Object{{"token", ++progressToken_}},
          [this, report] {
            progress_ = Progress::Shown;
            report(json::Object{{"kind", "begin"}, {"title", "Checking for races"}});
          });
    } else if (progress_ == Progress::Shown && !workspace_.isBusy()) {
      progress_ = Progress::Hidden;
      report(json::Object{{"kind", "end"}});
    }
  }

  /// Sends what has changed. A document that was `checked` gets an answer for each version.
  void publish(llvm::ArrayRef<std::string> checked) {
    Presenter presenter(workspace_, names_);
    std::set<std::string> files = presenter.filesWithFindings();
    files.insert(checked.begin(), checked.end());
    for (const std::string& path : llvm::make_first_range(shown_)) files.insert(path);
    for (const std::string& path : files) {
      if (workspace_.isAwaited(path)) continue;
      Shown now{presenter.uriOf(path), presenter.diagnosticsOf(path)};
      if (workspace_.isCurrent(path)) now.version = names_.at(path).version;
      Shown& before = shown_[path];
      if (now.uri.empty() || (now.diagnostics == before.diagnostics &&
                              (!now.version || now.version == before.version)))
        continue;
      if (!before.uri.empty() && before.uri != now.uri) send({before.uri});
      send(before = std::move(now));
    }
  }

  struct Shown {
    std::string uri;
    json::Array diagnostics;
    std::optional<std::int64_t> version;
  };

  void send(const Shown& shown) {
    json::Object params{{"uri", shown.uri}, {"diagnostics", json::Array(shown.diagnostics)}};
    if (shown.version) params["version"] = *shown.version;
    connection_.transport().notify("textDocument/publishDiagnostics", std::move(params));
  }

  enum class Progress : std::uint8_t { Hidden, Requested, Shown };

  Workspace workspace_;
  std::optional<std::string> projectFile_;
  Connection connection_;
  Handshake client_;
  std::map<std::string, DocumentName> names_;  ///< Of the open documents, by path.
  std::map<std::string, Shown> shown_;         ///< What the editor has, by path.
  /// Requests that are answered once their document is checked.
  std::list<std::pair<std::string, llvm::unique_function<void()>>> waiting_;
  int requests_ = 0;
  Progress progress_ = Progress::Hidden;
  int progressToken_ = 0;
  bool isShutDown_ = false;
};

}  // namespace

bool serve(Linter linter, std::optional<std::string> projectFile) {
  return Server(std::move(linter), std::move(projectFile)).run();
}

}  // namespace crl
