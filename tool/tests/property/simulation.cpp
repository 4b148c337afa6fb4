#include "property/simulation.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace crl::test {
namespace {

void require(bool condition, const char* fault) {
  if (!condition) throw std::logic_error(std::string("the generated kernel has ") + fault);
}

Number resultOf(Operator op, Number a, Number b) {
  using enum Operator;
  if (op == Divide || op == Remainder) require(b > 0, "a divisor below 1");
  if (op == ShiftLeft || op == ShiftRight) require(b >= 0 && b < 32, "a shift out of range");
  // clang-format off
  switch (op) {
    case Add: return a + b;
    case Subtract: return a - b;
    case Multiply: return a * b;
    case Divide: return a / b;
    case Remainder: return a % b;
    case ShiftLeft: return a << b;
    case ShiftRight: return a >> b;
    case BitAnd: return a & b;
    case BitOr: return a | b;
    case BitXor: return a ^ b;
    case Less: return a < b;
    case AtMost: return a <= b;
    case Greater: return a > b;
    case Equal: return a == b;
    case Unequal: return a != b;
    case And: return a != 0 && b != 0;
    case Or: return a != 0 || b != 0;
    case LessUnsigned: return static_cast<std::uint32_t>(a) < static_cast<std::uint32_t>(b);
    case Minimum: return std::min(a, b);
    case Maximum: return std::max(a, b);
    case LowByte: return a & 255;
    default: return (a * a * 40503 + a * 9973 + 5) % 65521;  // The contents of the input array.
  }
  // clang-format on
}

Number endOf(const Touch& touch) { return touch.offset + touch.statement->width; }

}  // namespace

class Simulation::Thread {
 public:
  Thread(Simulation& simulation, const Kernel& kernel, ThreadId id, std::array<Number, 2> arguments)
      : simulation_(simulation),
        id_(id),
        variables_{id.thread % kernel.block[0],
                   id.thread / kernel.block[0],
                   id.block % kernel.grid[0],
                   id.block / kernel.grid[0],
                   kernel.block[0],
                   arguments[0],
                   arguments[1]} {
    variables_.resize(kernel.variableCount);
  }

  /// Gives the jump that ended the statements early, if one did.
  std::optional<Action> run(const std::vector<Statement>& statements) {
    for (const Statement& statement : statements) {
      if (const auto jump = run(statement)) return jump;
    }
    return std::nullopt;
  }

 private:
  Number evaluate(const Expression& expression) const {
    if (expression.op == Operator::Constant) return expression.value;
    if (expression.op == Operator::Variable) return variables_[expression.value];
    const Number first = evaluate(expression.operands[0]);
    if (expression.op == Operator::Choose) return evaluate(expression.operands[first != 0 ? 1 : 2]);
    const Number second = expression.operands.size() > 1 ? evaluate(expression.operands[1]) : 0;
    const Number result = resultOf(expression.op, first, second);
    require(std::in_range<std::int32_t>(result), "an overflow");
    return result;
  }

  std::optional<Action> run(const Statement& statement) {
    switch (statement.action) {
      case Action::Declare:
      case Action::Assign:
      case Action::Step:
        variables_[statement.variable] = evaluate(statement.value);
        break;
      case Action::If:
        return run(evaluate(statement.value) != 0 ? statement.body : statement.otherwise);
      case Action::Loop:
        for (run(statement.starts); evaluate(statement.value) != 0; run(statement.steps)) {
          const auto jump = run(statement.body);
          if (jump == Action::Return) return jump;
          if (jump == Action::Break) break;
        }
        break;
      case Action::Break:
      case Action::Continue:
      case Action::Return:
        return statement.action;
      case Action::SyncThreads:
        ++blockBarriers_;
        break;
      case Action::SyncWarp:
        simulation_.warpBarriersInAll_[id_] = ++warpBarriers_;
        break;
      default:
        touch(statement);
    }
    return std::nullopt;
  }

  void touch(const Statement& access) {
    Touch made{&access, id_, evaluate(access.index) * access.width, blockBarriers_, warpBarriers_};
    require(made.offset >= 0 && endOf(made) <= kArrayBytes, "a subscript out of range");
    if (access.action == Action::Store && access.variable < 0) made.value = evaluate(access.value);
    const Number owner = access.array < kFirstSharedArray ? 0 : id_.block;
    const Number word =
        ((owner * std::ssize(kArrayNames) + access.array) * kArrayBytes + made.offset) / 8;
    std::vector<Touch>& earlier = simulation_.touches_[word][access.line];
    if (earlier.empty() || earlier.back() != made) earlier.push_back(made);
  }

  Simulation& simulation_;
  ThreadId id_;
  std::vector<Number> variables_;
  int blockBarriers_ = 0;
  int warpBarriers_ = 0;
};

Simulation::Simulation(const Kernel& kernel, std::array<Number, 2> arguments) {
  for (Number block = 0; block < kernel.grid[0] * kernel.grid[1]; ++block) {
    for (Number thread = 0; thread < kernel.block[0] * kernel.block[1]; ++thread) {
      warpBarriersInAll_[{block, thread}] = 0;
      Thread(*this, kernel, {block, thread}, arguments).run(kernel.body);
    }
  }
}

bool Simulation::conflicts(const Touch& store, const Touch& other) const {
  if (store.offset >= endOf(other) || other.offset >= endOf(store)) return false;
  if (store.by.block != other.by.block) return true;
  if (store.by.thread == other.by.thread) return false;
  const auto isAtomic = [](const Touch& t) { return t.statement->action >= Action::Atomic; };
  if (isAtomic(store) && isAtomic(other)) return false;
  // Barriers are uniform, and a thread that has returned counts as arrived at the block's.
  if (store.blockBarriers != other.blockBarriers) return false;
  if (store.by.thread / 32 != other.by.thread / 32) return true;
  if (store.warpBarriers == other.warpBarriers) return true;
  const Touch& earlier = store.warpBarriers < other.warpBarriers ? store : other;
  return warpBarriersInAll_.at(earlier.by) == earlier.warpBarriers;
}

std::optional<Collision> Simulation::find(int line,
                                          const std::function<bool(const Collision&)>& wanted,
                                          std::optional<ThreadId> storer) const {
  for (const auto& [word, byLine] : touches_) {
    const auto stores = byLine.find(line);
    if (stores == byLine.end()) continue;
    for (const Touch& store : stores->second) {
      if (storer && store.by != *storer) continue;
      for (const auto& [otherLine, others] : byLine) {
        if (store.statement->action == Action::Atomic &&
            others[0].statement->action == Action::Atomic) {
          continue;
        }
        for (const Touch& other : others) {
          if (conflicts(store, other) && wanted({store, other})) return Collision{store, other};
        }
      }
    }
  }
  return std::nullopt;
}

bool Collision::mayBeHarmless() const {
  if (store.statement->action != Action::Store || other.statement->action != Action::Store) {
    return false;
  }
  if (!store.value || !other.value) return true;
  const auto byteAt = [](const Touch& t, Number at) {
    return *t.value >> 8 * (at - t.offset) & 255;
  };
  const Number end = std::min(endOf(store), endOf(other));
  for (Number at = std::max(store.offset, other.offset); at < end; ++at) {
    if (byteAt(store, at) != byteAt(other, at)) return false;
  }
  return true;
}

std::string Collision::element() const {
  return std::string(kArrayNames.at(store.statement->array)) + "[" +
         std::to_string(std::max(store.offset, other.offset) / 4) + "]";
}

}  // namespace crl::test
