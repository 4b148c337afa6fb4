#include "model/print_model.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/TypeName.h>

#include "model/print_term.h"

namespace crl {
namespace {

/// The compiler spells the enumerator in the name of a type, so no list here can fall behind.
template <auto kValue>
llvm::StringRef spellingOf() {
  return llvm::getTypeName<std::integral_constant<decltype(kValue), kValue>>()
      .rsplit("::")
      .second.rtrim('>');
}

/// `WaitForOldest` as "wait-for-oldest".
template <typename Enum>
std::string wordFor(Enum value) {
  constexpr std::size_t kMostEnumerators = 32;
  const auto spellings = []<std::size_t... kNumbers>(std::index_sequence<kNumbers...>) {
    return std::array{spellingOf<static_cast<Enum>(kNumbers)>()...};
  }(std::make_index_sequence<kMostEnumerators>());
  std::string word = llvm::convertToSnakeFromCamelCase(spellings.at(static_cast<unsigned>(value)));
  std::ranges::replace(word, '_', '-');
  return word;
}

std::string textOf(const Location& at) {
  return (llvm::sys::path::filename(at.file) + ":" + llvm::Twine(at.line)).str();
}

class ModelPrinter {
 public:
  explicit ModelPrinter(const KernelModel& model) : model_(model) {}

  std::string print(const std::string& kernel) {
    out_ << "kernel " << kernel << ", "
         << (model_.launch ? "launched at " + textOf(*model_.launch) : "with no launch in sight")
         << "\n";
    printLaunch();
    printObjects();
    for (const Loop& loop : model_.loops)
      out_ << "  loop " << terms_(loop.counter) << " goes on if " << terms_(loop.continues) << "\n";
    auto access = model_.accesses.begin();
    for (const Sync& sync : model_.syncs) {
      for (; access != model_.accesses.end() && access->position < sync.position; ++access)
        print(*access);
      print(sync);
    }
    for (; access != model_.accesses.end(); ++access) print(*access);
    for (const std::string& definition : terms_.definitions()) out_ << "  " << definition << "\n";
    return text_;
  }

 private:
  void printLaunch() {
    for (const auto& [name, dims] :
         {std::pair("grid", model_.gridDim), {"block", model_.blockDim}}) {
      out_ << "  " << name << " (" << terms_(dims[0]) << ", " << terms_(dims[1]) << ", "
           << terms_(dims[2]) << ")\n";
    }
    for (const NamedTerm& argument : model_.arguments)
      out_ << "  argument " << argument.name << " = " << terms_(argument.term) << "\n";
    for (const Term fact : model_.facts) {
      if (!fact.isTrue()) out_ << "  fact " << terms_(fact) << "\n";
    }
    for (const Assumption name : model_.assumptions) out_ << "  assumes " << nameOf(name) << "\n";
    for (const auto& [name, condition] : model_.assumed)
      if (!condition.isTrue())
        out_ << "  assumes " << nameOf(name) << ": " << terms_(condition) << "\n";
    if (!model_.gap.empty())
      out_ << (model_.unreliable ? "  void, since " : "  incomplete, since ") << model_.gap << "\n";
  }

  void printObjects() {
    std::set<int> accessed;
    for (const Access& access : model_.accesses) accessed.insert(access.object);
    for (const int number : accessed) {
      const Object& object = model_.objects[number];
      out_ << "  object " << objectAt(number) << ": " << wordFor(object.space);
      if (object.elementSize > 0) out_ << ", elements of " << object.elementSize << " bytes";
      if (object.assumedDistinct) out_ << ", assumed distinct";
      out_ << "\n";
    }
  }

  /// Two objects may have one name.
  std::string objectAt(int number) const {
    return model_.objects[number].name + "#" + std::to_string(number);
  }

  void printHead(const Event& event) {
    out_ << "  " << event.position << ": ";
    if (event.site >= 0) out_ << textOf(model_.sites[event.site].location) << " ";
  }

  void printTail(const Event& event) {
    out_ << "\n";
    if (!event.loops.empty()) {
      out_ << "       in ";
      llvm::interleaveComma(event.loops, out_,
                            [&](int loop) { out_ << terms_(model_.loops[loop].counter); });
      out_ << "\n";
    }
    if (!event.guard.isTrue()) out_ << "       if " << terms_(event.guard) << "\n";
  }

  void printBarrier(const BarrierId& barrier) {
    if (!barrier.offset.exists()) return;
    out_ << ", barrier "
         << (barrier.object == BarrierId::kNamed ? "" : objectAt(barrier.object) + " + ")
         << terms_(barrier.offset);
  }

  void print(const Access& access) {
    printHead(access);
    if (access.isAtomic()) {
      out_ << "atomic " << wordFor(access.atomic);
    } else {
      out_ << (!access.writes ? "load" : access.reads ? "update" : "store");
    }
    out_ << " " << objectAt(access.object);
    for (const Term selector : access.selectors) out_ << "[" << terms_(selector) << "]";
    out_ << ", " << access.width << " bytes at " << terms_(access.offset);
    if (access.writes) {
      for (const Cell& cell : access.value) out_ << ", value " << terms_(cell.term);
    }
    if (access.isAtomic()) out_ << ", " << wordFor(access.scope) << " scope";
    if (access.shape != Shape::Scalar) out_ << ", " << wordFor(access.shape);
    if (access.isAsync()) out_ << ", ends by " << wordFor(access.completion);
    printBarrier(access.barrier);
    if (access.acquires) out_ << ", acquires";
    if (access.releases) out_ << ", releases";
    if (access.isVolatile) out_ << ", volatile";
    if (access.isNonCoherent) out_ << ", non-coherent";
    printTail(access);
  }

  void print(const Sync& sync) {
    printHead(sync);
    out_ << wordFor(sync.kind);
    if (sync.kind != SyncKind::Exit) out_ << ", " << wordFor(sync.scope) << " scope";
    if (sync.count != 0 && sync.scope <= Scope::Warp) out_ << ", count " << sync.count;
    if (sync.condition.exists()) out_ << ", with " << terms_(sync.condition);
    printBarrier(sync.barrier);
    if (sync.expected.exists()) out_ << ", expects " << terms_(sync.expected);
    if (sync.acquires != sync.releases) out_ << (sync.acquires ? ", acquires" : ", releases");
    if (!sync.reason.empty()) out_ << ", " << sync.reason;
    printTail(sync);
  }

  const KernelModel& model_;
  TermPrinter terms_;
  std::string text_;
  llvm::raw_string_ostream out_{text_};
};

}  // namespace

std::string printed(const KernelModel& model, const std::string& kernel) {
  return ModelPrinter(model).print(kernel);
}

}  // namespace crl
