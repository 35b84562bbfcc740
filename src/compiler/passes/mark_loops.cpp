#include "abi/execution.h"
#include "compiler/passes/block_order.h"
#include "compiler/passes/endless_test.h"
#include "compiler/passes/loop_deciders.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

constexpr StringRef sign_test_prefix = "-";

/// Whether a loop keeps looking at one place in global memory until somebody else changes it.
bool is_polling(Loop& loop, const Deciders& deciders, const abi::KernelCode& code) {
    const auto is_fixed = [&](CallInst& read, unsigned operand) {
        return is_invariant(loop, read.getArgOperand(operand));
    };
    bool polls = false;
    for (CallInst* read : deciders.reads) {
        bool only_looks = read->hasMetadata(volatile_metadata);
        if (marker_of(*read) == Marker::Atomic) {
            const std::uint64_t operation = constant_operand(*read, atomic_operation);
            const bool compares =
                operation == GRIDSAN_ATOMIC_COMPARE_EXCHANGE || operation == GRIDSAN_ATOMIC_COMPARE_EXCHANGE_FLOAT;
            if (compares && !is_fixed(*read, atomic_expected))
                return false; // It retries an update, which needs nobody's help.
            only_looks = operation != GRIDSAN_ATOMIC_ADD ||
                         PatternMatch::match(read->getArgOperand(atomic_operand), PatternMatch::m_Zero());
        }
        polls |= only_looks && is_fixed(*read, place_offset) &&
                 any_of(possible_objects(*read->getArgOperand(place_object), code), [&](std::uint32_t object) {
                     return code.objects[object].space == abi::Space::Global && code.objects[object].is_written;
                 });
    }
    return polls;
}

void describe_constant_test(const Loop& loop, abi::Loop& description) {
    for (const BasicBlock* block : {loop.getHeader(), loop.getLoopLatch()}) {
        if (const MDNode* note = block->getTerminator()->getMetadata(LLVMContext::MD_annotation)) {
            StringRef variable = cast<MDString>(note->getOperand(0))->getString();
            description.tests_unsigned_sign = variable.consume_front(sign_test_prefix);
            description.always_in_range = variable;
        }
    }
}

void describe_writes(const Deciders& deciders, const abi::KernelCode& code, abi::Loop& description) {
    constexpr std::uint64_t largest_hashed = 4096;
    for (const CallInst* write : deciders.writes) {
        const auto objects = possible_objects(*write->getArgOperand(place_object), code);
        const bool is_hashed = all_of(objects, [&](std::uint32_t object) {
            return code.objects[object].storage == abi::Storage::Private && code.objects[object].size <= largest_hashed;
        });
        (is_hashed ? description.private_writes : description.deciding_writes)
            .push_back(constant_operand(*write, place_site));
        for (const std::uint32_t object : objects)
            if (is_hashed && !is_contained(description.deciding_arrays, object))
                description.deciding_arrays.push_back(object);
    }
}

Value* hash_variables(Builder& builder, ArrayRef<PHINode*> variables) {
    Value* hash = builder.getInt64(0);
    for (PHINode* variable : variables) {
        for (unsigned lane = 0; lane < element_count(variable->getType()); ++lane) {
            Value* part = variable->getType()->isVectorTy() ? builder.CreateExtractElement(variable, lane) : variable;
            if (part->getType()->isStructTy())
                part = builder.CreateExtractValue(part, 0);
            part =
                builder.CreateZExtOrTrunc(builder.CreateBitCast(part, poison_type(part->getType())), hash->getType());
            hash = builder.CreateMul(builder.CreateXor(hash, part), builder.getInt64(0x9e3779b97f4a7c15));
            hash = builder.CreateXor(hash, builder.CreateLShr(hash, 32));
        }
    }
    return hash;
}

class LoopMarker {
public:
    LoopMarker(Function& kernel, Tables& tables)
        : kernel_(kernel), tables_(tables), dominators_(kernel), loops_(dominators_) {
        for (BasicBlock* block : block_order(kernel, loops_))
            for (Instruction& instruction : *block)
                if (&instruction == &block->front() || isa<CallInst>(instruction))
                    order_.try_emplace(&instruction, order_.size());
    }

    void run(LoopMarking config) {
        const auto all_loops = loops_.getLoopsInPreorder();
        for (Loop* loop : all_loops)
            list(*loop);
        if (config.yields && !all_loops.empty()) {
            const DeciderAnalysis analysis(kernel_, tables_.code);
            for (Loop* loop : all_loops)
                describe(*loop, analysis.of(*loop));
        }
        for (CallInst* wait : find_markers(kernel_, {Marker::Barrier, Marker::Exchange}))
            locate(*wait);
        if (config.yields)
            for (Loop* loop : all_loops)
                add_yield(*loop);
    }

private:
    struct Marked {
        std::uint32_t index = 0;
        PHINode* iteration = nullptr;
        Value* is_endless = nullptr;
        SmallVector<PHINode*> variables;
    };

    void list(Loop& loop) {
        if (loop.getLoopDepth() > abi::max_loop_depth)
            tables_.refuse(*loop.getHeader()->getTerminator(),
                           "loops nest more than " + std::to_string(abi::max_loop_depth) + " deep");
        marked_[&loop].index = tables_.code.loops.size();
        tables_.code.loops.push_back({.span = tables_.span(loop.getStartLoc().get(), Construct::Statement),
                                      .order = order_[&loop.getHeader()->front()],
                                      .has_exit = !loop.hasNoExitBlocks()});
        loop.setLoopID(nullptr);
    }

    void describe(Loop& loop, const Deciders& deciders) {
        abi::KernelCode& code = tables_.code;
        abi::Loop& description = code.loops[marked_[&loop].index];
        for (const PHINode* variable : deciders.variables)
            if (const std::string name = variable_name(*variable);
                !name.empty() && !is_contained(description.deciding_variables, name))
                description.deciding_variables.push_back(name);
        description.reads_shared_memory = deciders.asks_other_lanes;
        for (const CallInst* read : deciders.reads) {
            description.deciding_reads.push_back(constant_operand(*read, place_site));
            for (const std::uint32_t object : possible_objects(*read->getArgOperand(place_object), code))
                description.reads_shared_memory |=
                    code.objects[object].is_written && code.objects[object].storage != abi::Storage::Private;
        }
        describe_writes(deciders, code, description);
        describe_constant_test(loop, description);
        code.may_wait |= is_polling(loop, deciders, code);
        marked_[&loop].variables = deciders.variables;
        marked_[&loop].is_endless = emit_endless_test(loop);
    }

    static SmallVector<Loop*> nest_of(Loop* loop) {
        SmallVector<Loop*> nest;
        for (; loop != nullptr; loop = loop->getParentLoop())
            nest.insert(nest.begin(), loop);
        return nest;
    }

    Value* iteration_of(Loop& loop) {
        PHINode*& iteration = marked_[&loop].iteration;
        if (iteration == nullptr) {
            Builder builder(&loop.getHeader()->front());
            iteration = builder.CreatePHI(builder.getInt64Ty(), 2, "iteration");
            builder.SetInsertPoint(loop.getHeader(), loop.getHeader()->getFirstInsertionPt());
            Value* next = builder.CreateAdd(iteration, builder.getInt64(1));
            for (BasicBlock* from : predecessors(loop.getHeader()))
                iteration->addIncoming(loop.contains(from) ? next : builder.getInt64(0), from);
        }
        return iteration;
    }

    void locate(CallInst& wait) {
        abi::Suspension& suspension = tables_.code.suspensions[constant_operand(wait, 0)];
        suspension.order = order_[&wait];
        SmallVector<Value*> iterations;
        for (Loop* loop : nest_of(loops_.getLoopFor(wait.getParent()))) {
            suspension.loops.push_back(marked_[loop].index);
            iterations.push_back(iteration_of(*loop));
        }
        append_operands(wait, iterations);
    }

    void add_yield(Loop& loop) {
        const auto nest = nest_of(&loop);
        const auto iterations = map_to_vector(nest, [&](Loop* level) { return iteration_of(*level); });
        Builder builder(loop.getHeader(), loop.getHeader()->getFirstInsertionPt());
        CallInst* is_empty = call_marker(builder, Marker::Tick, builder.getInt1Ty(), {});
        builder.SetInsertPoint(SplitBlockAndInsertIfThen(is_empty, is_empty->getNextNode(), false,
                                                         MDBuilder(kernel_.getContext()).createUnlikelyBranchWeights(),
                                                         nullptr, &loops_));

        builder.SetCurrentDebugLocation(loop.getStartLoc());

        abi::Suspension yield{.kind = abi::SuspensionKind::Yield};
        SmallVector<Value*> operands{builder.getInt32(tables_.code.suspensions.size()), builder.getInt64(0)};
        for (const auto [depth, level] : enumerate(nest)) {
            const Marked& marked = marked_[level];
            yield.loops.push_back(marked.index);
            operands[1] = builder.CreateOr(
                builder.CreateShl(builder.CreateZExt(marked.is_endless, builder.getInt64Ty()), depth), operands[1]);
            operands.append({iterations[depth], hash_variables(builder, marked.variables)});
        }
        call_marker(builder, Marker::Yield, operands);
        tables_.code.suspensions.push_back(std::move(yield));
    }

    Function& kernel_;
    Tables& tables_;
    DominatorTree dominators_;
    LoopInfo loops_;
    DenseMap<const Instruction*, std::uint32_t> order_;
    DenseMap<const Loop*, Marked> marked_;
};

} // namespace

void note_constant_test(ICmpInst& test) {
    const std::string variable = variable_name(*test.getOperand(0));
    const bool tests_sign = PatternMatch::match(test.getOperand(1), PatternMatch::m_Zero());
    for (User* user : test.users())
        if (auto* branch = dyn_cast<BranchInst>(user); branch != nullptr && !variable.empty())
            branch->addAnnotationMetadata((tests_sign ? sign_test_prefix.str() : "") + variable);
}

void mark_loops(Function& kernel, Tables& tables, LoopMarking config) {
    normalise_loops(kernel);
    LoopMarker(kernel, tables).run(config);
}

} // namespace gridsan::compiler
