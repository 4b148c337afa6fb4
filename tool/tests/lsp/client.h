#pragma once

#include <sys/types.h>

#include <cstdio>
#include <functional>
#include <map>

#include "support/sandbox.h"

namespace crl::test {

using Json = nlohmann::json;

/// An editor, as far as the real server can tell. Files are named as in the sandbox.
class Client {
 public:
  explicit Client(const Sandbox& sandbox, Words options = {});
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  void sendBytes(const std::string& body) const;
  void notify(const std::string& method, const Json& params) const;
  /// The whole response.
  Json request(const std::string& method, const Json& params);

  void open(const std::string& name, const std::string& text);
  void change(const std::string& name, const std::string& text);
  void close(const std::string& name) const;
  Json hover(const std::string& name, int line, int character);
  Json actions(const std::string& name, int line);

  /// Reads messages until the server has no work left.
  void settle();
  /// Reads messages until the file has diagnostics for its latest version.
  void awaitDiagnostics(const std::string& name);
  /// What the editor would show now.
  Json diagnostics(const std::string& name) const;
  /// The same, each as "line:character rule".
  Words shown(const std::string& name) const;
  /// Likewise, after `settle`.
  Words summary(const std::string& name);

  /// Ends the input, and returns the exit status.
  int finish();
  pid_t process() const { return process_; }
  std::string uriOf(const std::string& name) const;

 private:
  Json receive();

  const Sandbox& sandbox_;
  pid_t process_ = -1;
  std::FILE* input_ = nullptr;
  std::FILE* output_ = nullptr;
  int requests_ = 0;
  bool isBusy_ = false;
  std::map<std::string, int> versions_;
  std::map<std::string, Json> published_;  ///< By URI.
};

}  // namespace crl::test
