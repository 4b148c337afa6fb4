#include <llvm/ADT/StringSwitch.h>

#include "executor/code/builtins.h"
#include "executor/code/translator.h"

namespace crl::executor {
namespace {

using llvm::StringRef;

std::optional<Rounding> takeRounding(StringRef& name) {
  for (const auto [index, suffix] : llvm::enumerate(std::array{"_rn", "_rz", "_rd", "_ru"})) {
    if (name.consume_back(suffix)) return static_cast<Rounding>(index);
  }
  return std::nullopt;
}

Operation integerFunction(StringRef name, unsigned bits) {
  name.consume_back("ll");
  const bool isSigned = !name.consume_front("u");
  name.consume_front("ll");
  if (name == "mul24") {
    Operation product = integerOperation("mul.wide", 24, isSigned);
    product.resultBits = 32;
    return product;
  }
  return integerOperation(name == "mulhi" || name == "mul64hi" ? "mul.hi" : name, bits, isSigned);
}

Operation floatFunction(StringRef name, Format format, bool hasRounding) {
  name.consume_front("fast_");
  name.consume_back("_ieee");
  if (name == "fdividef") name = "div";
  if (hasRounding && !name.starts_with("fma")) return floatOperation(name.drop_front(), format);
  return floatOperation(format == Format::Float && name != "div" ? name.drop_back() : name, format);
}

Operation operationOf(StringRef name, std::optional<Rounding> rounding,
                      const llvm::CallBase& call) {
  const llvm::Type* to = call.getType();
  const llvm::Type* from = call.getArgOperand(0)->getType();
  const unsigned bits = from->getScalarSizeInBits();
  const auto source = formatOf(from);
  const auto target = formatOf(to);
  if (name.contains("_as_") || name == "double2loint")
    return integerOperation("extend", to->getScalarSizeInBits());
  if (name == "float2half") return floatToFloat(Format::Float, Format::Half);
  if (name == "half2float") return floatToFloat(Format::Half, Format::Float);
  if (name.starts_with("isnan")) return floatComparison(kUnordered, *source);
  if (!source && !target) return integerFunction(name, bits);
  if (source == target) {
    const auto isAlike = [&](const llvm::Value* argument) { return argument->getType() == to; };
    return llvm::all_of(call.args(), isAlike) ? floatFunction(name, *source, rounding.has_value())
                                              : Operation();
  }
  if (name.starts_with("llrint")) return floatToInteger(*source, 64, true, Rounding::Nearest);
  if (!rounding) return {};
  if (source && target) return floatToFloat(*source, *target);
  if (target) return integerToFloat(bits, !name.starts_with("u"), *target);
  return floatToInteger(*source, to->getScalarSizeInBits(), !name.contains("2u"), *rounding);
}

StringRef ptxOf(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Case("byte_perm", "and.b32 %0, %3, 0x7777; prmt.b32 %0, %1, %2, %0;")
      .Case("double2hiint", "shr.u64 %0, %1, 32;")
      .Case("hiloint2double", "mov.b64 %0, {%2, %1};")
      .Case("llroundf",
            ".reg x; copysign.f32 x, %1, 0f3F000000; add.rz.f32 x, x, %1; cvt.rzi.s64.f32 %0, x;")
      .Case("llround",
            ".reg x; copysign.f64 x, %1, 0d3FE0000000000000; add.rz.f64 x, x, %1; cvt.rzi.s64.f64 "
            "%0, x;")
      .Case("nanf", "mov.b32 %0, 0x7FC00000;")
      .Case("nan", "mov.b64 %0, 0x7FF8000000000000;")
      .Case("signbitf", "shr.u32 %0, %1, 31;")
      .Case("signbitd", "shr.u64 %0, %1, 63;")
      .Case("isinff", "testp.infinite.f32 %0, %1;")
      .Case("isinfd", "testp.infinite.f64 %0, %1;")
      .Case("finitef", "testp.finite.f32 %0, %1;")
      .Case("isfinited", "testp.finite.f64 %0, %1;")
      .Case("bswap32_impl", "prmt.b32 %0, %1, 0, 0x0123;")
      .Cases({"sincosf", "fast_sincosf"},
             ".reg x; sin.f32 x, %0; st.f32 [%1], x; cos.f32 x, %0; st.f32 [%2], x;")
      .Case("sincos", ".reg x; sin.f64 x, %0; st.f64 [%1], x; cos.f64 x, %0; st.f64 [%2], x;")
      .Case("modff", "cvt.rzi.f32.f32 %0, %1; st.f32 [%2], %0; sub.f32 %0, %1, %0;")
      .Case("modf", "cvt.rzi.f64.f64 %0, %1; st.f64 [%2], %0; sub.f64 %0, %1, %0;")
      .Default("");
}

/// The functions that give further results through pointers, with the size of each.
unsigned sizeOfFurtherResults(StringRef name) {
  if (name == "sincospi") return 8;
  return name == "sincospif" || name.starts_with("frexp") || name.starts_with("remquo") ? 4 : 0;
}

}  // namespace

bool compileLibdevice(const BuiltinCall& call, Assembler& code) {
  if (const StringRef ptx = ptxOf(call.name); !ptx.empty()) return compileAs(ptx, call, code);
  if (call.in.empty() || call.in.size() != call.call.arg_size()) return false;
  const auto isPointer = [](const llvm::Value* value) { return value->getType()->isPointerTy(); };
  if (llvm::any_of(call.call.args(), isPointer)) {
    const unsigned size = sizeOfFurtherResults(call.name);
    if (size == 0) return false;
    for (const auto [argument, slot] : llvm::zip(call.call.args(), call.in)) {
      if (isPointer(argument))
        code.effect(
            {.kind = EffectKind::Touch, .in = {slot, code.constant(size)}, .flags = kWrites});
    }
    return compileAsVague(call, code);
  }
  if (call.out.size() != 1) return false;
  StringRef name = call.name;
  const std::optional<Rounding> rounding = takeRounding(name);
  const Operation operation =
      operationOf(name, rounding, call.call).rounded(rounding.value_or(Rounding::Nearest));
  if (operation.function == nullptr || call.in.size() > 3) return compileAsVague(call, code);
  Slots in = call.in;
  in.resize(3, kZero);
  code.apply(call.out[0], operation, in[0], in[1], in[2]);
  return true;
}

}  // namespace crl::executor
