#include "solver/linear_solver.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <z3.h>

#include <vector>

#include "model/limits.h"

namespace crl {

namespace {

class Z3 final : public LinearSolver {
 public:
  Z3() {
    Z3_config config = Z3_mk_config();
    context_ = Z3_mk_context_rc(config);
    Z3_del_config(config);
    Z3_set_error_handler(context_, nullptr);
    integers_ = Z3_mk_int_sort(context_);
    Z3_inc_ref(context_, Z3_sort_to_ast(context_, integers_));
    solver_ = Z3_mk_simple_solver(context_);
    Z3_solver_inc_ref(context_, solver_);
    Z3_params parameters = Z3_mk_params(context_);
    Z3_params_inc_ref(context_, parameters);
    const auto set = [&](const char* name, unsigned value) {
      Z3_params_set_uint(context_, parameters, Z3_mk_string_symbol(context_, name), value);
    };
    set("rlimit", limits::kZ3WorkPerCheck);
    set("relevancy", 0);
    set("arith.solver", 2);
    // Z3 would otherwise take over the process's Ctrl-C during each check.
    Z3_params_set_bool(context_, parameters, Z3_mk_string_symbol(context_, "ctrl_c"), false);
    Z3_solver_set_params(context_, solver_, parameters);
    Z3_params_dec_ref(context_, parameters);
    Z3_solver_push(context_, solver_);
  }
  Z3(const Z3&) = delete;
  Z3& operator=(const Z3&) = delete;
  ~Z3() override {
    clear();
    Z3_solver_dec_ref(context_, solver_);
    Z3_del_context(context_);
  }

  void clear() override {
    setModel(nullptr);
    Z3_solver_pop(context_, solver_, 1);
    Z3_solver_push(context_, solver_);
    for (Z3_ast ast : kept_) Z3_dec_ref(context_, ast);
    kept_.clear();
    numbers_.clear();
    conditions_.clear();
    atoms_.clear();
    names_ = 0;
  }

  void add(Term term) override { Z3_solver_assert(context_, solver_, condition(term)); }

  llvm::ArrayRef<Term> atoms() const override { return atoms_; }

  Outcome check(Term assumed, std::int64_t& work) override {
    // What one of Z3's checks costs, in the case splitter's rows.
    constexpr std::int64_t kTypicalWork = 10'000;
    work -= kTypicalWork;
    Z3_ast name = keep(Z3_mk_const(context_, newName(), Z3_mk_bool_sort(context_)));
    Z3_solver_assert(context_, solver_, keep(Z3_mk_implies(context_, name, condition(assumed))));
    const Z3_lbool answer = Z3_solver_check_assumptions(context_, solver_, 1, &name);
    if (answer != Z3_L_TRUE) return answer == Z3_L_FALSE ? Outcome::Impossible : Outcome::Unknown;
    setModel(Z3_solver_get_model(context_, solver_));
    return model_ != nullptr ? Outcome::Possible : Outcome::Unknown;
  }

  std::optional<std::int64_t> valueOf(Term atom) override {
    Z3_ast ast = numbers_.lookup(atom);
    std::int64_t value = 0;
    if (ast == nullptr || model_ == nullptr || !Z3_model_eval(context_, model_, ast, true, &ast) ||
        !Z3_get_numeral_int64(context_, keep(ast), &value)) {
      return std::nullopt;
    }
    return value;
  }

 private:
  Z3_ast keep(Z3_ast ast) {
    Z3_inc_ref(context_, ast);
    return kept_.emplace_back(ast);
  }

  void setModel(Z3_model model) {
    if (model != nullptr) Z3_model_inc_ref(context_, model);
    if (model_ != nullptr) Z3_model_dec_ref(context_, model_);
    model_ = model;
  }

  Z3_symbol newName() { return Z3_mk_int_symbol(context_, names_++); }
  Z3_ast literal(std::int64_t value) { return keep(Z3_mk_int64(context_, value, integers_)); }

  Z3_ast condition(Term term) {
    if (term.is(Op::Constant))
      return keep(term.isFalse() ? Z3_mk_false(context_) : Z3_mk_true(context_));
    if (Z3_ast known = conditions_.lookup(term)) return known;
    Z3_ast result = nullptr;
    if (term.is(Op::And) || term.is(Op::Or)) {
      llvm::SmallVector<Z3_ast, 8> parts;
      for (const Term part : term->operands) parts.push_back(condition(part));
      result = (term.is(Op::And) ? Z3_mk_and : Z3_mk_or)(context_, parts.size(), parts.data());
    } else if (term.is(Op::NonZero)) {
      result = Z3_mk_not(context_, condition(!term));
    } else {
      Z3_ast value = number(term[0]);
      result = (term.is(Op::IsZero) ? Z3_mk_eq : Z3_mk_le)(context_, value, literal(0));
    }
    return conditions_[term] = keep(result);
  }

  Z3_ast number(Term term) {
    if (Z3_ast known = numbers_.lookup(term)) return known;
    Z3_ast result = nullptr;
    if (term.is(Op::Constant)) {
      result = literal(term->value);
    } else if (term.is(Op::Sum)) {
      llvm::SmallVector<Z3_ast, 8> parts{literal(term->value)};
      for (const auto [operand, coefficient] : llvm::zip(term->operands, term->coefficients)) {
        const std::array factors{literal(coefficient), number(operand)};
        parts.push_back(coefficient == 1 ? factors[1]
                                         : keep(Z3_mk_mul(context_, 2, factors.data())));
      }
      result = keep(Z3_mk_add(context_, parts.size(), parts.data()));
    } else if (term.is(Op::Ite) || term.isCondition()) {
      Z3_ast test = condition(term.isCondition() ? term : term[0]);
      Z3_ast then = term.isCondition() ? literal(1) : number(term[1]);
      result =
          keep(Z3_mk_ite(context_, test, then, term.isCondition() ? literal(0) : number(term[2])));
    } else {
      result = variable(term);
    }
    return numbers_[term] = result;
  }

  Z3_ast variable(Term atom) {
    Z3_ast result = keep(Z3_mk_const(context_, newName(), integers_));
    const Interval range = atom->range;
    if (range.boundedBelow()) {
      Z3_solver_assert(context_, solver_, keep(Z3_mk_ge(context_, result, literal(range.low))));
    }
    if (range.boundedAbove()) {
      Z3_solver_assert(context_, solver_, keep(Z3_mk_le(context_, result, literal(range.high))));
    }
    atoms_.push_back(atom);
    return result;
  }

  Z3_context context_;
  Z3_sort integers_;
  Z3_solver solver_;
  Z3_model model_ = nullptr;
  int names_ = 0;
  std::vector<Z3_ast> kept_;
  llvm::DenseMap<Term, Z3_ast> numbers_;
  llvm::DenseMap<Term, Z3_ast> conditions_;
  std::vector<Term> atoms_;
};

}  // namespace

std::unique_ptr<LinearSolver> makeZ3Solver() { return std::make_unique<Z3>(); }

}  // namespace crl
