// The part of `Memory` that knows which objects each loop writes.

#include <llvm/ADT/STLExtras.h>

#include "symbolic/memory.h"

namespace crl {

std::vector<int> Memory::objectsWrittenIn(StepKey loop) const {
  std::vector<int> objects;
  for (auto it = loopWrites_.lower_bound({loop, 0}); it != loopWrites_.end() && it->first == loop;
       ++it) {
    objects.push_back(it->second);
  }
  return objects;
}

std::vector<Memory::ObjectName> Memory::loadedObjectsWrittenIn(StepKey loop) const {
  std::vector<ObjectName> names;
  for (const int object : objectsWrittenIn(loop)) {
    if (loaded_.contains(object)) names.push_back(nameOf(object));
  }
  return names;
}

bool Memory::takeNewWrites(StepKey loop) {
  bool isAnyLoaded = false;
  for (const int object : objectsWrittenIn(loop))
    isAnyLoaded |= newWrites_.erase({loop, object}) != 0 && loaded_.contains(object);
  return isAnyLoaded;
}

Memory::ObjectName Memory::nameOf(int object) const {
  const llvm::ArrayRef<Object> objects = run_.model.objects;
  const auto hasName = [&](const Object& other) { return other.name == objects[object].name; };
  return {objects[object].name, llvm::count_if(objects.take_front(object), hasName)};
}

void Memory::expectWrite(StepKey loop, const ObjectName& name) {
  for (const auto [index, object] : llvm::enumerate(run_.model.objects)) {
    const auto number = static_cast<int>(index);
    if (object.space != Space::Local && object.name == name.first && nameOf(number) == name)
      return applyExpectedWrite(loop, number);
  }
  expectedObjects_.emplace(loop, name);
}

void Memory::applyExpectedWrite(StepKey loop, int object) {
  if (!loopWrites_.emplace(loop, object).second) return;
  expectedWrites_[{loop, object}] = std::exchange(histories_[object], historyAtEdge(loop, 0));
}

void Memory::applyExpectedWrites(int object) {
  if (run_.model.objects[object].space == Space::Local) return;
  for (const auto& [loop, name] : expectedObjects_) {
    if (name == nameOf(object)) applyExpectedWrite(loop, object);
  }
}

bool Memory::dropExpectedWrites(StepKey loop) {
  expectedObjects_.erase(loop);
  const auto first = expectedWrites_.lower_bound({loop, 0});
  const auto last = expectedWrites_.upper_bound({loop, INT_MAX});
  for (auto& [write, before] : llvm::make_range(first, last)) {
    loopWrites_.erase(write);
    histories_[write.second] = std::move(before);
  }
  const bool wereAny = first != last;
  expectedWrites_.erase(first, last);
  return wereAny;
}

Memory::History Memory::historyAtEdge(StepKey loop, unsigned edge) {
  return {true, llvm::hash_combine(loop, edge), {}, false};
}

void Memory::crossLoopEdge(StepKey loop, unsigned edge) {
  for (const int object : objectsWrittenIn(loop)) histories_[object] = historyAtEdge(loop, edge);
}

}  // namespace crl
