#include <clang/AST/DeclCXX.h>
#include <clang/AST/Stmt.h>
#include <llvm/ADT/bit.h>

#include "frontend/library/bytes.h"
#include "frontend/library/cub_collective.h"
#include "frontend/library/reach.h"
#include "frontend/library/sync_events.h"

// The barriers of cub's collectives are those of its source. Which bytes of the storage a thread
// uses is cub's own affair: one thread, which may be any that writes there, stands for them all.

namespace crl {
namespace {

/// An object holds its storage's address, and then its size.
constexpr std::int64_t kCell = 4;

struct Storage {
  Term address;
  std::int64_t size = 0;
};

/// The `__shared__` variable that all objects of one type use if they are given none.
const clang::VarDecl* privateStorageOf(LibraryCall& call) {
  const auto* owner = llvm::cast<clang::CXXMethodDecl>(call.callee)->getParent();
  for (const clang::NamedDecl* found :
       owner->lookup(&call.thread.context.Idents.get(kPrivateStorage))) {
    const clang::FunctionDecl* method = found->getAsFunction();
    if (method == nullptr) continue;
    if (!method->isDefined() && call.thread.unit.instantiate) call.thread.unit.instantiate(*method);
    const auto* body = llvm::dyn_cast_or_null<clang::CompoundStmt>(method->getBody());
    const auto* first =
        body != nullptr ? llvm::dyn_cast_or_null<clang::DeclStmt>(body->body_front()) : nullptr;
    if (first != nullptr) return llvm::dyn_cast<clang::VarDecl>(*first->decl_begin());
  }
  return nullptr;
}

Storage storageOf(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  const Value object = thread.load(*call.self).value;
  if (object.size() >= 2 && object[1].term.is(Op::Constant))
    return {object[0].term, object[1].term->value};
  if (const clang::VarDecl* variable = object.empty() ? privateStorageOf(call) : nullptr) {
    return {thread.global(*variable, call.expression).address,
            thread.types.sizeOf(variable->getType())};
  }
  return {thread.run.unknown(call.key(20), "the storage of one of cub's collectives"), 1};
}

class StorageUse {
 public:
  StorageUse(LibraryCall& call, const CubCollective& collective)
      : call_(call),
        thread_(call.thread),
        collective_(collective),
        storage_(storageOf(call)),
        rank_(collective.rank(thread_)),
        all_(thread_.pool.boolean(true)) {}

  void ofBlock() {
    const llvm::StringRef kind = collective_.kind;
    if (kind == "Reduce" || kind == "Scan") return combine();
    const llvm::StringRef method = call_.name;
    const bool isPartialStore = kind == "Store" && call_.arguments.size() > 2;
    const bool staysInWarps = collective_.algorithm.contains("WARP_TRANSPOSE") ||
                              (kind == "Exchange" && method.contains("WarpStriped"));
    // A partial store passes on the number of its items behind the others.
    const std::int64_t tail = isPartialStore ? kCell : 0;
    if (kind == "MergeSort") barrier();
    if (staysInWarps && !collective_.isTimeSliced) {
      exchangeInWarps();
    } else {
      write(storage_.address, storage_.size - tail, anyOf(collective_.threads()));
      barrier();
      read(storage_.address, storage_.size - tail, all_);
    }
    if (isPartialStore) broadcast(tail);
  }

  void ofWarp() {
    const llvm::StringRef kind = collective_.kind;
    if (kind == "MergeSort") barrier();
    write(storage_.address, storage_.size, anyOf(collective_.threads()));
    barrier();
    read(storage_.address, storage_.size, all_);
    if (kind == "Reduce" || kind == "Scan") barrier();
  }

 private:
  void combine() {
    const bool rakes = collective_.algorithm.contains("RAKING") ||
                       (collective_.kind == "Scan" && collective_.threads() % kWarpSize != 0);
    if (rakes && collective_.threads() <= kWarpSize)
      return callBack();  // One warp's shuffles do it all.
    const std::int64_t warps = (collective_.threads() + kWarpSize - 1) / kWarpSize;
    const std::int64_t tail = hasCallback(call_) ? collective_.itemBytes : 0;
    write(storage_.address, storage_.size - tail,
          rakes ? anyOf(collective_.threads()) : anyOf(warps, kWarpSize));
    barrier();
    const Term finishers = rakes ? lt(rank_, kWarpSize) : eq(rank_, 0);
    read(storage_.address, storage_.size - tail, collective_.kind == "Scan" ? all_ : finishers);
    callBack();
    if (tail > 0) broadcast(tail);
  }

  /// The first warp asks for a scan's prefix.
  void callBack() {
    if (!hasCallback(call_)) return;
    thread_.run.branch(
        lt(rank_, kWarpSize), [&] { effects::runFunctors(call_, call_.arguments.back(), 2); },
        [] {});
  }

  /// Each warp has a slice of its own, which is padded against bank conflicts.
  void exchangeInWarps() {
    const std::int64_t items = collective_.items;
    // CUB pads against bank conflicts where a thread has a larger power of two of items.
    constexpr std::int64_t kMostUnpadded = 4;
    const bool isPadded =
        items > kMostUnpadded && llvm::has_single_bit(static_cast<std::uint64_t>(items));
    const std::int64_t slice = (kWarpSize + (isPadded ? 1 : 0)) * items * collective_.itemBytes;
    const Term start = storage_.address + div(rank_, kWarpSize) * slice;
    write(start, slice, eq(mod(rank_, kWarpSize), choice(kWarpSize)));
    addBarrier(thread_, call_.expression, Group::warp(), {.mayDiverge = true});
    read(start, slice, all_);
  }

  /// The first thread hands the last `size` bytes to all.
  void broadcast(std::int64_t size) {
    const Term start = storage_.address + (storage_.size - size);
    write(start, size, eq(rank_, 0));
    addBarrier(thread_, call_.expression, {Scope::Block});
    read(start, size, all_);
  }

  Term choice(std::int64_t count) {
    const Symbol symbol{.role = Role::Operation, .name = "a writer", .range = {0, count - 1}};
    return thread_.pool.apply(thread_.run.symbolAt(call_.key(21), symbol));
  }
  /// This thread is the chosen one of `count` writers that lie `step` apart.
  Term anyOf(std::int64_t count, std::int64_t step = 1) { return eq(rank_, choice(count) * step); }

  void barrier() {
    addBarrier(thread_, call_.expression, collective_.group(),
               {.mayDiverge = !collective_.isBlock});
  }

  void access(Term address, std::int64_t size, Term guard, bool stores) {
    AccessRequest request = bytesAt(thread_, call_.expression, address, size, call_.self->source);
    request.guard = guard;
    request.value = scalarValue(thread_.run.groupValue(call_.key(1), {}, kData), size);
    thread_.memory.move(std::move(request), stores);
  }
  void write(Term address, std::int64_t size, Term guard) { access(address, size, guard, true); }
  void read(Term address, std::int64_t size, Term guard) { access(address, size, guard, false); }

  LibraryCall& call_;
  SymbolicThread& thread_;
  const CubCollective& collective_;
  Storage storage_;
  Term rank_;
  Term all_;
};

bool needsStorage(const CubCollective& collective) {
  const llvm::StringRef kind = collective.kind;
  if (kind == "Load" || kind == "Store") return collective.algorithm.contains("TRANSPOSE");
  if (kind == "Histogram") return collective.algorithm.ends_with("SORT");
  if (collective.isBlock) return true;
  // Shuffles serve a logical warp whose size is a power of two.
  if (kind == "Reduce" || kind == "Scan") return collective.group().size != collective.threads();
  return !collective.algorithm.ends_with("SHUFFLE");
}

}  // namespace

bool hasCallback(const LibraryCall& call) {
  return llvm::any_of(call.callee->parameters(), [](const clang::ParmVarDecl* parameter) {
    return parameter->getName().ends_with("callback_op");
  });
}

Value cubObject(SymbolicThread& thread, const Operand& storage) {
  return {{0, kCell, thread.addressOf(storage)},
          {kCell, kCell, thread.pool.constant(thread.types.sizeOf(storage.type))}};
}

void useCubStorage(LibraryCall& call, const CubCollective& collective) {
  if (!needsStorage(collective)) return;
  StorageUse use(call, collective);
  collective.isBlock ? use.ofBlock() : use.ofWarp();
}

void touchCubStorage(LibraryCall& call) {
  AccessRequest request =
      bytesAt(call.thread, call.expression, storageOf(call).address, 0, call.self->source);
  request.writes = true;
  call.thread.memory.touch(request, "a call of '" + call.name + "'");
}

}  // namespace crl
