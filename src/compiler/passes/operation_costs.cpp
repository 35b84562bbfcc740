#include "compiler/passes/operation_costs.h"

#include "compiler/library/pack_format.h"
#include "compiler/passes/markers.h"

#include <llvm/ADT/StringSwitch.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

/// One pass through the unit for reciprocals, roots, logarithms and sines, which is narrower than the adders.
constexpr float approximation_cost = 4;

/// "sin" for both `_Z3sinf` and `llvm.sin.f32`.
StringRef plain_name(const Function& function) {
    StringRef name = function.getName();
    if (name.consume_front("llvm."))
        return name.split('.').first;
    return pack::split_symbol(name).first;
}

float precise_builtin_cost(StringRef name) {
    return StringSwitch<float>(name)
        .Cases("lifetime", "assume", "expect", "fabs", 0)
        .Cases("fma", "fmuladd", "mad", "mad24", "mul24", "dot", "rotate", "fshl", "fshr", 1)
        .Cases("min", "max", "fmin", "fmax", "minnum", "maxnum", "abs", 1)
        .Cases("length", "distance", "normalize", "rsqrt", "smoothstep", 5)
        .Cases("sqrt", "exp", "exp2", "exp10", 8)
        .Cases("log", "log2", "log10", "log1p", "expm1", "hypot", "sinpi", "cospi", 20)
        .Cases("sin", "cos", "tanh", "sinh", "cosh", "asin", "acos", "atan", "cbrt", "erf", 25)
        .Cases("tan", "tanpi", "sincos", "atan2", "asinh", "acosh", "atanh", "erfc", "fmod", "remainder", 40)
        .Cases("pow", "powr", "pown", "rootn", "tgamma", "lgamma", 60)
        .Default(2);
}

float builtin_cost(const CallInst& call, abi::Language language) {
    const StringRef name = plain_name(*call.getCalledFunction());
    if (name.starts_with("native_") || name.starts_with("half_") || name.starts_with("fast_"))
        return approximation_cost;
    // Metal compiles with fast math unless told otherwise.
    const float precise = precise_builtin_cost(name);
    return language == abi::Language::Metal ? std::min(precise, approximation_cost + precise / 8) : precise;
}

float marker_cost(Marker marker) {
    switch (marker) {
    case Marker::Load:
    case Marker::Store:
    case Marker::Atomic:
    case Marker::Barrier: return 1;
    case Marker::Peek: return 2;
    default: return 0;
    }
}

float scalar_cost(const Instruction& instruction, abi::Language language) {
    const float words = instruction.getType()->isIntOrIntVectorTy(64) ? 2 : 1;
    switch (instruction.getOpcode()) {
    case Instruction::FDiv: return language == abi::Language::Metal ? approximation_cost : 8;
    case Instruction::FRem: return precise_builtin_cost("fmod");
    case Instruction::SDiv:
    case Instruction::UDiv:
    case Instruction::SRem:
    case Instruction::URem: return words * words * (isa<Constant>(instruction.getOperand(1)) ? 3 : 20);
    case Instruction::FPToSI:
    case Instruction::FPToUI:
    case Instruction::SIToFP:
    case Instruction::UIToFP: return 2;
    case Instruction::Br: return cast<BranchInst>(instruction).isConditional() ? 1 : 0;
    case Instruction::Switch: return 4;
    default: return isa<BinaryOperator, CmpInst, SelectInst>(instruction) ? words : 0;
    }
}

} // namespace

float operation_cost(const Instruction& instruction, abi::Language language) {
    if (const auto marker = marker_of(instruction))
        return marker_cost(*marker);
    if (const auto* call = dyn_cast<CallInst>(&instruction); call != nullptr && call->arg_size() != 0)
        return builtin_cost(*call, language) * element_count(call->getArgOperand(0)->getType());
    return scalar_cost(instruction, language) * element_count(instruction.getType());
}

bool is_double_arithmetic(const Instruction& instruction) {
    return isa<BinaryOperator, CallInst>(instruction) && instruction.getType()->getScalarType()->isDoubleTy();
}

} // namespace gridsan::compiler
