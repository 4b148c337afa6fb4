#include "policy/project_file.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "files/paths.h"
#include "policy/yaml_reader.h"

namespace crl {
namespace {

using llvm::StringRef;
namespace path = llvm::sys::path;

constexpr std::array<llvm::StringLiteral, 2> kFileNames = {".cuda-race-lint.yaml",
                                                           ".cuda-race-lint.yml"};

std::string nearestProjectFile(const std::string& start) {
  for (StringRef folder = start; !folder.empty(); folder = path::parent_path(folder)) {
    for (const StringRef name : kFileNames) {
      const std::string candidate = (folder + "/" + name).str();
      if (llvm::sys::fs::exists(candidate)) return candidate;
    }
  }
  return "";
}

std::string readPath(YamlValue value, StringRef folder) {
  const std::string written = value.text();
  if (written.empty()) value.reject("expected a path");
  return absolutePath(written, folder);
}

/// As in .gitignore, a slash anywhere but at the end ties a glob to the file's folder.
std::string anchoredGlob(StringRef glob, StringRef folder) {
  if (!glob.rtrim('/').contains('/')) return glob.str();
  std::string anchored = glob.consume_front("!") ? "!" : "";
  for (const char character : folder) {
    if (StringRef("*?[]{}\\").contains(character)) anchored += '\\';
    anchored += character;
  }
  glob.consume_front("./");
  return anchored + "/" + glob.ltrim('/').str();
}

void check(YamlValue value, llvm::Error error) {
  if (error) value.reject(llvm::toString(std::move(error)));
}

/// Takes `256`, `16,16` and `[16, 16]`.
void readExtents(YamlValue value, std::optional<Dim3>& extents,
                 llvm::Expected<Dim3> (*parse)(StringRef)) {
  std::vector<std::string> parts;
  value.eachItem([&](YamlValue part) { parts.push_back(part.text()); });
  check(value, assign(extents, parse(llvm::join(parts, ","))));
}

void readRuleLevel(YamlValue key, YamlValue value, RuleLevels& levels) {
  std::string rule;
  check(key, assign(rule, parseRule(key.text())));
  const std::string level = value.text();
  levels[rule] = levelNamed(level);
  if (!levels[rule] && level != "off") {
    value.reject("expected off, note, warning or error, not '" + level + "'");
  }
}

void readSettings(YamlValue root, StringRef folder, Settings& settings) {
  const auto block = [](StatedShape& shape) {
    return [&shape](YamlValue v) { readExtents(v, shape.block, parseBlockDim); };
  };
  const auto grid = [](StatedShape& shape) {
    return [&shape](YamlValue v) { readExtents(v, shape.grid, parseGridDim); };
  };
  const auto exclude = [&](YamlValue glob) {
    settings.excludes.push_back(anchoredGlob(glob.text(), folder));
  };
  FlagList& flags = settings.compilerFlags.emplace_back(FlagList{folder.str()});
  // An item may hold several flags, quoted as for a shell.
  const auto flag = [&](YamlValue v) { llvm::append_range(flags.words, splitCommand(v.text())); };
  const auto rule = [&](YamlValue key, YamlValue v) { readRuleLevel(key, v, settings.levels); };
  const auto kernel = [&](YamlValue name, YamlValue v) {
    StatedShape& shape = settings.stated.kernels[name.text()].shape;
    v.readFields({{"block-dim", block(shape)}, {"grid-dim", grid(shape)}});
  };
  root.readFields({
      {"version", [](YamlValue v) { v.requireVersionOne(); }},
      {"exclude", [&](YamlValue v) { v.eachItem(exclude); }},
      {"flags", [&](YamlValue v) { v.eachItem(flag); }},
      {"build-dir", [&](YamlValue v) { settings.buildDir = readPath(v, folder); }},
      {"baseline", [&](YamlValue v) { settings.baseline = readPath(v, folder); }},
      {"fail-on", [&](YamlValue v) { check(v, assign(settings.failOn, parseFailOn(v.text()))); }},
      {"rules", [&](YamlValue v) { v.eachEntry(rule); }},
      {"block-dim", block(settings.stated.shape)},
      {"grid-dim", grid(settings.stated.shape)},
      {"kernels", [&](YamlValue v) { v.eachEntry(kernel); }},
  });
}

}  // namespace

llvm::Expected<std::string> findProjectFile(const std::vector<std::string>& paths) {
  std::string found;
  for (const std::string& start : paths) {
    std::string nearest = nearestProjectFile(realPath(start));
    if (nearest.empty()) continue;
    nearest = relativePath(nearest, realPath("."));
    if (!found.empty() && nearest != found) {
      return llvm::createStringError("the paths are under two project files, '" + found +
                                     "' and '" + nearest +
                                     "'; lint them apart, or choose with --config");
    }
    found = nearest;
  }
  return found;
}

llvm::Expected<Settings> readProjectFile(const std::string& file) {
  const std::string folder =
      realPath(path::has_parent_path(file) ? path::parent_path(file).str() : ".");
  Settings settings;
  if (auto error =
          readYamlFile(file, [&](YamlValue root) { readSettings(root, folder, settings); })) {
    return error;
  }
  return settings;
}

}  // namespace crl
