#include "compiler/formulas/term_table.h"

namespace gridsan::compiler {
namespace {

using namespace llvm;
using abi::Op;

/// Where a lane comes from, if `value` only moves it.
std::optional<std::pair<Value*, unsigned>> moved_lane(Value& value, unsigned lane) {
    if (auto* extract = dyn_cast<ExtractElementInst>(&value))
        if (const auto* index = dyn_cast<ConstantInt>(extract->getIndexOperand()))
            return std::pair(extract->getVectorOperand(), index->getZExtValue());
    if (auto* insert = dyn_cast<InsertElementInst>(&value))
        if (const auto* index = dyn_cast<ConstantInt>(insert->getOperand(2)))
            return index->equalsInt(lane) ? std::pair(insert->getOperand(1), 0U)
                                          : std::pair(insert->getOperand(0), lane);
    if (auto* shuffle = dyn_cast<ShuffleVectorInst>(&value)) {
        const unsigned from = std::max(shuffle->getMaskValue(lane), 0);
        const unsigned width = element_count(shuffle->getOperand(0)->getType());
        return std::pair(shuffle->getOperand(from / width), from % width);
    }
    if (auto* phi = dyn_cast<PHINode>(&value); phi != nullptr && phi->getNumIncomingValues() == 1)
        return std::pair(phi->getIncomingValue(0), lane);
    return std::nullopt;
}

/// The operation, and whether it is the signed kind.
std::pair<Op, bool> operation_of(const Instruction& instruction) {
    if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(&instruction))
        return {ICmpInst::isLT(extreme->getPredicate()) ? Op::Min : Op::Max, extreme->isSigned()};
    switch (instruction.getOpcode()) {
    case Instruction::Select: return {Op::Select, false};
    case Instruction::ZExt: return {Op::Extend, false};
    case Instruction::SExt: return {Op::Extend, true};
    case Instruction::Trunc: return {Op::Truncate, false};
    case Instruction::FAdd:
    case Instruction::Add: return {Op::Add, false};
    case Instruction::FSub:
    case Instruction::Sub: return {Op::Subtract, false};
    case Instruction::Mul: return {Op::Multiply, false};
    case Instruction::UDiv: return {Op::Divide, false};
    case Instruction::SDiv: return {Op::Divide, true};
    case Instruction::URem: return {Op::Remainder, false};
    case Instruction::SRem: return {Op::Remainder, true};
    case Instruction::Shl: return {Op::ShiftLeft, false};
    case Instruction::LShr: return {Op::ShiftRight, false};
    case Instruction::AShr: return {Op::ShiftRight, true};
    case Instruction::And: return {Op::And, false};
    case Instruction::Or: return {Op::Or, false};
    case Instruction::Xor: return {Op::Xor, false};
    default: return {Op::Other, false};
    }
}

void describe_comparison(const CmpInst& test, abi::Term& term) {
    term.is_float = test.isFPPredicate();
    term.is_signed = test.isSigned();
    CmpInst::Predicate predicate = term.is_float ? test.getOrderedPredicate() : test.getPredicate();
    if (ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate) || predicate == CmpInst::FCMP_OGT ||
        predicate == CmpInst::FCMP_OGE) {
        predicate = CmpInst::getSwappedPredicate(predicate);
        std::swap(term.operands[0], term.operands[1]);
    }
    if (predicate == CmpInst::ICMP_EQ || predicate == CmpInst::FCMP_OEQ)
        term.op = Op::Equal;
    else if (predicate == CmpInst::ICMP_NE || predicate == CmpInst::FCMP_ONE)
        term.op = Op::NotEqual;
    else if (CmpInst::isStrictPredicate(predicate))
        term.op = Op::Less;
    else if (CmpInst::isNonStrictPredicate(predicate))
        term.op = Op::LessOrEqual;
}

void describe_source(const CallInst& call, Marker marker, unsigned lane, abi::Term& term) {
    if (marker == Marker::Argument || marker == Marker::Load) {
        term.op = marker == Marker::Load ? Op::Read : Op::Argument;
        term.value = lane * term.bits / 8;
    } else if (marker == Marker::Atomic) {
        term.op = Op::Atomic;
        term.value = constant_operand(call, atomic_operation);
    } else if (marker == Marker::Query) {
        const auto* dimension = dyn_cast<ConstantInt>(call.getArgOperand(1));
        term.op = Op::Query;
        term.value = dimension != nullptr ? dimension->getLimitedValue(3) : -1;
    } else if (marker == Marker::ViewField && isa<ConstantInt>(call.getArgOperand(0))) {
        term.op = Op::ViewField;
        term.value = constant_operand(call, 1);
    } else {
        term.op = Op::Foreign;
        return;
    }
    term.index = constant_operand(call, 0);
}

} // namespace

std::uint32_t TermTable::of(Value* value, unsigned lane) {
    while (const auto source = moved_lane(*value, lane))
        std::tie(value, lane) = *source;
    const auto [entry, is_new] = numbers_.try_emplace({value, lane}, terms_.size());
    if (is_new) {
        terms_.emplace_back();
        pending_.emplace_back(value, lane);
    }
    return entry->second;
}

std::uint32_t TermTable::of_all_lanes(Value* value) {
    if (element_count(value->getType()) == 1)
        return of(value);
    abi::Term whole;
    for (unsigned lane = 0; lane < element_count(value->getType()); ++lane)
        whole.operands.push_back(of(value, lane));
    terms_.push_back(std::move(whole));
    return terms_.size() - 1;
}

void TermTable::complete() {
    while (!pending_.empty()) {
        const Lane next = pending_.back();
        pending_.pop_back();
        abi::Term term = describe(*next.first, next.second);
        terms_[numbers_[next]] = std::move(term);
    }
}

abi::Term TermTable::describe(Value& value, unsigned lane) {
    abi::Term term{.bits = static_cast<std::uint8_t>(std::min(value.getType()->getScalarSizeInBits(), 128U)),
                   .is_float = value.getType()->isFPOrFPVectorTy()};
    if (auto* constant = dyn_cast<Constant>(&value)) {
        const Constant* element = value.getType()->isVectorTy() ? constant->getAggregateElement(lane) : constant;
        if (const auto* number = dyn_cast_or_null<ConstantInt>(element); number != nullptr && term.bits <= 64) {
            term.op = Op::Constant;
            term.value = number->getSExtValue();
        }
        return term;
    }
    auto* instruction = dyn_cast<Instruction>(isa<ExtractValueInst>(value) ? cast<User>(value).getOperand(0) : &value);
    if (instruction == nullptr)
        return term;
    if (const auto marker = marker_of(*instruction))
        describe_source(cast<CallInst>(*instruction), *marker, lane, term);
    else if (auto* phi = dyn_cast<PHINode>(instruction))
        describe_phi(*phi, lane, term);
    else
        describe_operation(*instruction, lane, term);
    return term;
}

void TermTable::describe_phi(PHINode& phi, unsigned lane, abi::Term& term) {
    term.op = Op::Merge;
    term.name = variable_name(phi);
    if (const Loop* loop = loops_.getLoopFor(phi.getParent());
        loop != nullptr && loop->getHeader() == phi.getParent()) {
        term.op = Op::Carried;
        term.index = loop_numbers_.lookup(loop);
        term.operands.resize(2);
        for (const Use& incoming : phi.incoming_values())
            term.operands[loop->contains(phi.getIncomingBlock(incoming))] = of(incoming, lane);
        return;
    }
    for (Value* incoming : phi.incoming_values())
        term.operands.push_back(of(incoming, lane));
}

void TermTable::describe_call(const CallInst& call, abi::Term& term) {
    struct Known {
        StringRef prefix;
        Op first;
        Op second; ///< Of the first's result and a third operand.
    };
    static constexpr std::array<Known, 5> functions{{{"_Z3min", Op::Min, Op::Other},
                                                     {"_Z3max", Op::Max, Op::Other},
                                                     {"_Z5clamp", Op::Max, Op::Min},
                                                     {"_Z5mul24", Op::Multiply, Op::Other},
                                                     {"_Z5mad24", Op::Multiply, Op::Add}}};
    StringRef name = call.getCalledOperand()->getName();
    const auto* known = find_if(functions, [&](const Known& function) { return name.consume_front(function.prefix); });
    if (known == functions.end())
        return;
    term.op = known->first;
    term.is_signed = name.find_first_of("hjmt") == StringRef::npos;
    term.span = tables_.span(call.getDebugLoc().get(), Construct::Call);
    if (known->second == Op::Other)
        return;
    terms_.push_back(term);
    terms_.back().operands.pop_back();
    term.op = known->second;
    term.operands = {static_cast<std::uint32_t>(terms_.size() - 1), term.operands.back()};
}

void TermTable::describe_operation(Instruction& instruction, unsigned lane, abi::Term& term) {
    std::tie(term.op, term.is_signed) = operation_of(instruction);
    auto* call = dyn_cast<CallInst>(&instruction);
    for (Value* operand : call != nullptr ? call->args() : instruction.operands())
        term.operands.push_back(element_count(operand->getType()) == element_count(instruction.getType())
                                    ? of(operand, lane)
                                    : of_all_lanes(operand));
    if (const auto* test = dyn_cast<CmpInst>(&instruction))
        describe_comparison(*test, term);
    else if (call != nullptr && term.op == Op::Other && !term.is_float)
        describe_call(*call, term);
    else if (!term.is_float && term.op != Op::Other)
        term.span = tables_.span(instruction.getDebugLoc().get(), Construct::Division);
}

} // namespace gridsan::compiler
