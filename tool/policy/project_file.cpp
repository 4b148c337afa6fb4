#include "policy/project_file.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "files/paths.h"
#include "policy/formula.h"
#include "policy/yaml_reader.h"

namespace crl {
namespace {

using llvm::StringRef;
namespace path = llvm::sys::path;

constexpr std::array<llvm::StringLiteral, 2> kFileNames = {".cuda-race-lint.yaml",
                                                           ".cuda-race-lint.yml"};

std::string readPath(YamlValue value, StringRef folder) {
  const std::string written = value.text();
  if (written.empty()) value.reject("expected a path");
  return absolutePath(written, folder);
}

/// As in .gitignore, a slash anywhere but at the end ties a glob to the file's folder.
std::string readGlob(YamlValue value, StringRef folder) {
  const std::string glob = value.text();
  return isFloating(glob) ? glob : anchoredGlob(glob, folder);
}

void check(YamlValue value, llvm::Error error) {
  if (error) value.reject(llvm::toString(std::move(error)));
}

/// The items of a list, with commas between them.
std::string readJoined(YamlValue value) {
  std::vector<std::string> parts;
  value.eachItem([&](YamlValue part) { parts.push_back(part.text()); });
  return llvm::join(parts, ",");
}

/// Takes `256`, `16,16` and `[16, 16]`.
void readExtents(YamlValue value, std::optional<Dim3>& extents,
                 llvm::Expected<Dim3> (*parse)(StringRef)) {
  check(value, assign(extents, parse(readJoined(value))));
}

void readRuleLevels(YamlValue rules, RuleLevels& levels) {
  rules.eachEntry([&](YamlValue key, YamlValue value) {
    std::string rule;
    check(key, assign(rule, parseRule(key.text())));
    const std::string level = value.text();
    levels[rule] = levelNamed(level);
    if (!levels[rule] && level != "off")
      value.reject("expected off, note, warning or error, not '" + level + "'");
  });
}

Statement readPointer(YamlValue value) {
  Statement pointer{value.location()};
  check(value, assign(pointer.text, parseName(value.text())));
  return pointer;
}

/// Takes `[in, out]` for one group, and `[[a, b], [c, d]]` for several.
void readAliases(YamlValue value, std::vector<std::vector<Statement>>& groups) {
  std::vector<Statement> group;
  value.eachItem([&](YamlValue item) {
    item.isList() ? readAliases(item, groups) : group.push_back(readPointer(item));
  });
  if (group.size() == 1) value.reject("expected two or more pointers");
  if (!group.empty()) groups.push_back(std::move(group));
}

/// Takes `"float, 128"`, `"<float, 128>"` and `[float, 128]`.
Statement readInstance(YamlValue value) {
  std::vector<std::string> parts;
  Location location = value.location();
  value.eachItem([&](YamlValue part) {
    if (parts.empty()) location = part.location();
    parts.push_back(part.text());
  });
  const std::string joined = llvm::join(parts, ", ");
  StringRef arguments = StringRef(joined).trim();
  if (arguments.starts_with("<") && arguments.ends_with(">"))
    arguments = arguments.drop_front().drop_back();
  if (arguments.find_first_of(";{}#\"\\\n\r") != StringRef::npos || arguments.contains("//") ||
      arguments.contains("/*") || arguments.count('(') != arguments.count(')')) {
    value.reject("expected template arguments, such as 'float, 128'");
  }
  return {location, arguments.str()};
}

void readKernel(YamlValue entry, StatedKernel& kernel, RuleLevels& levels) {
  const auto relation = [&](YamlValue v) {
    StatedRelation& stated =
        kernel.relations.emplace_back(StatedRelation{{v.location(), v.text()}});
    check(v, assign(stated.condition, parseCondition(stated.statement.text)));
  };
  const auto table = [&](YamlValue v) { kernel.uniqueTables.push_back(readPointer(v)); };
  const auto instance = [&](YamlValue v) { kernel.instances.push_back(readInstance(v)); };
  entry.readFields({
      {"block-dim", [&](YamlValue v) { readExtents(v, kernel.shape.block, parseBlockDim); }},
      {"grid-dim", [&](YamlValue v) { readExtents(v, kernel.shape.grid, parseGridDim); }},
      {"assume", [&](YamlValue v) { v.eachItem(relation); }},
      {"no-duplicates", [&](YamlValue v) { v.eachItem(table); }},
      {"may-alias", [&](YamlValue v) { readAliases(v, kernel.aliases); }},
      {"instances", [&](YamlValue v) { v.eachItem(instance); }},
      {"rules", [&](YamlValue v) { readRuleLevels(v, levels); }},
  });
}

void readSettings(YamlValue root, StringRef folder, Settings& settings) {
  const auto exclude = [&](YamlValue glob) { settings.excludes.push_back(readGlob(glob, folder)); };
  FlagList& flags = settings.compilerFlags.emplace_back(FlagList{folder.str()});
  // An item may hold several flags, quoted as for a shell.
  const auto flag = [&](YamlValue v) { llvm::append_range(flags.words, splitCommand(v.text())); };
  const auto failOn = [&](YamlValue v) {
    check(v, assign(settings.failOn, parseFailOn(readJoined(v))));
  };
  const auto path = [&](YamlValue glob, YamlValue entry) {
    RuleLevels levels;
    if (StringRef(glob.text()).starts_with("!"))
      glob.reject("give the exception an entry of its own, further down");
    entry.readFields({{"rules", [&](YamlValue v) { readRuleLevels(v, levels); }}});
    settings.pathLevels.push_back({Globs(readGlob(glob, folder)), std::move(levels)});
  };
  const auto kernel = [&](YamlValue name, YamlValue entry) {
    readKernel(entry, settings.stated.kernels[name.text()], settings.kernelLevels[name.text()]);
  };
  StatedShape& shape = settings.stated.shape;
  root.readFields({
      {"version", [](YamlValue v) { v.requireVersionOne(); }},
      {"inherit", [&](YamlValue v) { settings.inherits = v.flag(); }},
      {"exclude", [&](YamlValue v) { v.eachItem(exclude); }},
      {"flags", [&](YamlValue v) { v.eachItem(flag); }},
      {"build-dir", [&](YamlValue v) { settings.buildDir = readPath(v, folder); }},
      {"baseline", [&](YamlValue v) { settings.baseline = readPath(v, folder); }},
      {"fail-on", failOn},
      {"rules", [&](YamlValue v) { readRuleLevels(v, settings.levels); }},
      {"block-dim", [&](YamlValue v) { readExtents(v, shape.block, parseBlockDim); }},
      {"grid-dim", [&](YamlValue v) { readExtents(v, shape.grid, parseGridDim); }},
      {"paths", [&](YamlValue v) { v.eachEntry(path); }},
      {"kernels", [&](YamlValue v) { v.eachEntry(kernel); }},
  });
}

}  // namespace

std::string projectFileIn(StringRef folder) {
  for (const StringRef name : kFileNames) {
    std::string candidate = (folder.rtrim('/') + "/" + name).str();
    if (llvm::sys::fs::exists(candidate)) return candidate;
  }
  return "";
}

llvm::Expected<Settings> readProjectFile(const std::string& file) {
  const std::string folder =
      realPath(path::has_parent_path(file) ? path::parent_path(file).str() : ".");
  Settings settings{.file = absolutePath(path::filename(file), folder)};
  if (auto error =
          readYamlFile(file, [&](YamlValue root) { readSettings(root, folder, settings); })) {
    return error;
  }
  return settings;
}

}  // namespace crl
