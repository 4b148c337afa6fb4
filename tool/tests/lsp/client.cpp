#include "client.h"

#include <fcntl.h>
#include <llvm/Support/LSP/Protocol.h>
#include <llvm/Support/LSP/Transport.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

namespace crl::test {

Client::Client(const Sandbox& sandbox, Words options) : sandbox_(sandbox) {
  options.insert(options.begin(),
                 {CRL_BINARY, "--lsp", "--cache-dir", CRL_BUILD_DIR "/tests/cache/cuda-race-lint"});
  std::vector<char*> words;
  for (std::string& word : options) words.push_back(word.data());
  words.push_back(nullptr);
  std::array<int, 2> in{};
  std::array<int, 2> out{};
  if (pipe2(in.data(), O_CLOEXEC) != 0 || pipe2(out.data(), O_CLOEXEC) != 0)
    throw std::runtime_error("no pipe");
  process_ = fork();
  if (process_ == 0) {
    dup2(in[0], STDIN_FILENO);
    dup2(out[1], STDOUT_FILENO);
    if (chdir(sandbox.path().c_str()) == 0) execv(words[0], words.data());
    _exit(127);
  }
  ::close(in[0]);
  ::close(out[1]);
  input_ = fdopen(in[1], "w");
  output_ = fdopen(out[0], "r");
  request("initialize", {{"capabilities", {{"window", {{"workDoneProgress", true}}}}}});
  notify("initialized", Json::object());
}

Client::~Client() {
  if (input_ != nullptr) finish();
  std::ignore = std::fclose(output_);
}

int Client::finish() {
  std::ignore = std::fclose(std::exchange(input_, nullptr));
  int status = 0;
  waitpid(process_, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

std::string Client::uriOf(const std::string& name) const {
  return llvm::cantFail(llvm::lsp::URIForFile::fromFile(sandbox_.path(name).string())).uri().str();
}

void Client::sendBytes(const std::string& body) const {
  const std::string message = "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
  std::ignore = std::fwrite(message.data(), 1, message.size(), input_);
  std::ignore = std::fflush(input_);
}

void Client::notify(const std::string& method, const Json& params) const {
  sendBytes(Json{{"jsonrpc", "2.0"}, {"method", method}, {"params", params}}.dump());
}

Json Client::receive() {
  std::string body;
  if (llvm::lsp::JSONTransportInputOverFile(output_).readStandardMessage(body).failed())
    throw std::runtime_error("the server has gone");
  Json message = Json::parse(body);
  const std::string method = message.value("method", "");
  if (method == "textDocument/publishDiagnostics")
    published_[message["params"]["uri"]] = message["params"];
  if (method == "window/workDoneProgress/create") isBusy_ = true;
  if (method == "$/progress" && message["params"]["value"]["kind"] == "end") isBusy_ = false;
  if (!method.empty() && message.contains("id"))
    sendBytes(Json{{"jsonrpc", "2.0"}, {"id", message["id"]}, {"result", nullptr}}.dump());
  return message;
}

Json Client::request(const std::string& method, const Json& params) {
  sendBytes(
      Json{{"jsonrpc", "2.0"}, {"id", ++requests_}, {"method", method}, {"params", params}}.dump());
  while (true) {
    Json message = receive();
    if (!message.contains("method") && message["id"] == requests_) return message;
  }
}

void Client::open(const std::string& name, const std::string& text) {
  notify("textDocument/didOpen", {{"textDocument",
                                   {{"uri", uriOf(name)},
                                    {"languageId", ""},
                                    {"version", ++versions_[name]},
                                    {"text", text}}}});
}

void Client::change(const std::string& name, const std::string& text) {
  notify("textDocument/didChange",
         {{"textDocument", {{"uri", uriOf(name)}, {"version", ++versions_[name]}}},
          {"contentChanges", Json::array({{{"text", text}}})}});
}

void Client::close(const std::string& name) const {
  notify("textDocument/didClose", {{"textDocument", {{"uri", uriOf(name)}}}});
}

Json Client::hover(const std::string& name, int line, int character) {
  return request("textDocument/hover",
                 {{"textDocument", {{"uri", uriOf(name)}}},
                  {"position", {{"line", line}, {"character", character}}}})["result"];
}

Json Client::actions(const std::string& name, int line) {
  const Json position{{"line", line}, {"character", 0}};
  return request("textDocument/codeAction",
                 {{"textDocument", {{"uri", uriOf(name)}}},
                  {"range", {{"start", position}, {"end", position}}},
                  {"context", {{"diagnostics", diagnostics(name)}}}})["result"];
}

void Client::settle() {
  request("test/unknown", nullptr);  // Its refusal follows all that the earlier messages caused.
  while (isBusy_) receive();
}

void Client::awaitDiagnostics(const std::string& name) {
  const std::string uri = uriOf(name);
  while (!published_.contains(uri) || published_[uri].value("version", -1) != versions_[name])
    receive();
}

Json Client::diagnostics(const std::string& name) const {
  const auto found = published_.find(uriOf(name));
  return found == published_.end() ? Json::array() : found->second["diagnostics"];
}

Words Client::summary(const std::string& name) {
  settle();
  return shown(name);
}

Words Client::shown(const std::string& name) const {
  Words lines;
  for (const Json& diagnostic : diagnostics(name)) {
    const Json& start = diagnostic["range"]["start"];
    lines.push_back(start["line"].dump() + ":" + start["character"].dump() + " " +
                    diagnostic["code"].get<std::string>());
  }
  return lines;
}

}  // namespace crl::test
