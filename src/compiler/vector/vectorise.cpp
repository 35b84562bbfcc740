#include "compiler/passes/loop_evolution.h"
#include "compiler/passes/passes.h"
#include "compiler/vector/batch_operations.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

/// The latches of loops that may run long enough for the runtime to want a turn.
DenseSet<const BasicBlock*> find_long_latches(Function& lane, DominatorTree& dominators, LoopInfo& loops) {
    constexpr unsigned few_iterations = 4096;
    LoopEvolution evolution(lane, dominators, loops);
    DenseSet<const BasicBlock*> latches;
    for (const Loop* loop : loops.getLoopsInPreorder())
        if (const unsigned most = evolution.values.getSmallConstantMaxTripCount(loop);
            most == 0 || most > few_iterations || !loop->isInnermost())
            latches.insert(loop->getLoopLatch());
    return latches;
}

/// Lays the lane's blocks out as Divergence says. The lanes that wait at each block, and the values that its phis will
/// have for them, are variables until the end.
class Lineariser {
public:
    Lineariser(Function& lane, Function& function, const Batch& batch)
        : lane_(lane), function_(function), dominators_(lane), loops_(dominators_), divergence_(lane, loops_),
          long_latches_(find_long_latches(lane, dominators_, loops_)), lanes_(function, divergence_, batch),
          builder_(lanes_.builder) {}

    void run(const abi::KernelCode& code) {
        emit_prologue();
        BatchOperations operations(lane_, code, lanes_, all_lanes_);
        for (BasicBlock* block : divergence_.order()) {
            BasicBlock* last = &function_.back();
            emit_block(*block, operations);
            if (const Loop* loop = loops_.getLoopFor(block))
                for (const BasicBlock& added : make_range(std::next(last->getIterator()), function_.end()))
                    loop_starts_[&added] = entrances_[loop->getHeader()];
        }
        restore_ssa_form();
    }

private:
    [[nodiscard]] Type* mask_type() const { return lanes_.widen(Type::getInt1Ty(lane_.getContext())); }
    [[nodiscard]] Value* no_lanes() const { return Constant::getNullValue(mask_type()); }

    void emit_prologue() {
        BasicBlock* prologue = lanes_.add_block("prologue");
        builder_.SetInsertPoint(prologue);
        for (const auto [from, to] : zip(lane_.args(), function_.args()))
            lanes_.define(from, &to);
        const Batch& batch = lanes_.batch;
        Value* first = builder_.CreateMul(function_.getArg(batch_index), builder_.getInt32(batch.lanes));
        all_lanes_ =
            batch.items() % batch.lanes == 0
                ? Constant::getAllOnesValue(mask_type())
                : builder_.CreateICmpULT(lanes_.steps(first->getType(), 1),
                                         lanes_.splat(builder_.CreateSub(builder_.getInt32(batch.items()), first)));
        for (BasicBlock* block : divergence_.order()) {
            entrances_[block] = lanes_.add_block(block->getName());
            if (divergence_.waiting(*block).any())
                builder_.CreateStore(no_lanes(), add_variable(block, mask_type()));
            for (PHINode& phi : block->phis())
                add_variable(&phi, lanes_.varies(&phi) ? lanes_.widen(phi.getType()) : phi.getType());
        }
        builder_.CreateBr(entrances_[&lane_.getEntryBlock()]);
    }

    AllocaInst* add_variable(const Value* owner, Type* type) {
        return variables_[owner] = builder_.CreateAlloca(type, nullptr, owner->getName());
    }

    Value* load_variable(const Value* owner) {
        return builder_.CreateLoad(variables_[owner]->getAllocatedType(), variables_[owner]);
    }

    void enter(BasicBlock& block) {
        builder_.SetInsertPoint(entrances_[&block]);
        lanes_.mask = all_lanes_;
        if (divergence_.waiting(block).any()) {
            lanes_.mask = load_variable(&block);
            builder_.CreateStore(no_lanes(), variables_[&block]);
        }
        // No lane waits inside a loop when an iteration starts, so what the previous one left there is dead.
        if (loops_.isLoopHeader(&block))
            for (BasicBlock* inner : drop_begin(loops_.getLoopFor(&block)->blocks()))
                for (PHINode& phi : inner->phis())
                    builder_.CreateStore(PoisonValue::get(variables_[&phi]->getAllocatedType()), variables_[&phi]);
        BasicBlock* body = lanes_.add_block(block.getName());
        if (divergence_.may_be_empty(block))
            builder_.CreateCondBr(lanes_.any(lanes_.mask), body, entrances_[divergence_.next(block, {})]);
        else
            builder_.CreateBr(body);
        builder_.SetInsertPoint(body);
    }

    void emit_block(BasicBlock& block, BatchOperations& operations) {
        enter(block);
        for (PHINode& phi : block.phis()) {
            lanes_.define(phi, load_variable(&phi));
            operations.follow(phi);
        }
        for (Instruction& instruction : make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator()))
            operations.emit(instruction);
        if (long_latches_.contains(&block))
            emit_poll();
        if (auto* branch = dyn_cast<BranchInst>(block.getTerminator()))
            emit_branch(*branch);
        else
            builder_.CreateRet(builder_.getInt64(batch_finished));
    }

    void emit_poll() {
        BasicBlock* poll = lanes_.add_block("poll");
        BasicBlock* polled = lanes_.add_block("polled");
        lanes_.branch_expecting(builder_.CreateNot(lanes_.context.tick()), polled, poll);
        builder_.SetInsertPoint(poll);
        lanes_.tell_runtime(offsetof(abi::VectorContext, poll),
                            builder_.CreateZExt(lanes_.bits(lanes_.mask), builder_.getInt64Ty()));
        builder_.CreateBr(polled);
        builder_.SetInsertPoint(polled);
    }

    /// Sends the lanes of `mask` to wait at `to`.
    void send(BasicBlock& from, BasicBlock& to, Value* mask) {
        const bool joins_others = divergence_.waiting(from)[divergence_.position(&to)];
        for (PHINode& phi : to.phis()) {
            Value* incoming = phi.getIncomingValueForBlock(&from);
            Value* value = lanes_.varies(&phi) ? lanes_.vector_of(incoming) : lanes_.of(incoming);
            builder_.CreateStore(joins_others ? builder_.CreateSelect(mask, value, load_variable(&phi)) : value,
                                 variables_[&phi]);
        }
        if (variables_.contains(&to))
            builder_.CreateStore(joins_others ? builder_.CreateOr(mask, load_variable(&to)) : mask, variables_[&to]);
    }

    void emit_branch(BranchInst& branch) {
        BasicBlock& block = *branch.getParent();
        const auto targets = to_vector(successors(&block));
        if (divergence_.splits_lanes(block) && targets[0] != targets[1]) {
            Value* condition = lanes_.of(branch.getCondition());
            send(block, *targets[0], lanes_.active_where(condition));
            send(block, *targets[1], lanes_.active_where(builder_.CreateNot(condition)));
            builder_.CreateBr(entrances_[divergence_.next(block, targets)]);
            return;
        }
        SmallVector<BasicBlock*, 2> edges{builder_.GetInsertBlock()};
        if (branch.isConditional() && targets[0] != targets[1]) {
            edges = {lanes_.add_block("taken"), lanes_.add_block("not_taken")};
            builder_.CreateCondBr(lanes_.of(branch.getCondition()), edges[0], edges[1],
                                  branch.getMetadata(LLVMContext::MD_prof));
        }
        for (const auto [edge, target] : zip_first(edges, targets)) {
            builder_.SetInsertPoint(edge);
            send(block, *target, lanes_.mask);
            builder_.CreateBr(entrances_[divergence_.next(block, target)]);
        }
    }

    /// A block that no lane reaches is skipped, so it may no longer dominate the uses of its values.
    void restore_ssa_form() {
        DominatorTree dominators(function_);
        for (BasicBlock& block : function_) {
            for (Instruction& instruction : block) {
                const auto uses = uses_out_of_reach(instruction, dominators);
                if (uses.empty())
                    continue;
                SSAUpdater updater;
                updater.Initialize(instruction.getType(), instruction.getName());
                if (BasicBlock* loop_start = loop_starts_.lookup(&block))
                    updater.AddAvailableValue(loop_start, PoisonValue::get(instruction.getType()));
                updater.AddAvailableValue(&block, &instruction);
                for (Use* use : uses)
                    updater.RewriteUse(*use);
            }
        }
        PromoteMemToReg(to_vector(make_second_range(variables_)), dominators);
    }

    Function& lane_;
    Function& function_;
    DominatorTree dominators_;
    LoopInfo loops_;
    Divergence divergence_;
    DenseSet<const BasicBlock*> long_latches_;
    Lanes lanes_;
    Builder& builder_;
    Value* all_lanes_ = nullptr;
    DenseMap<const BasicBlock*, BasicBlock*> entrances_;
    DenseMap<const BasicBlock*, BasicBlock*> loop_starts_;
    MapVector<const Value*, AllocaInst*> variables_;
};

} // namespace

Function& vectorise(Function& lane, const abi::KernelCode& code, const Batch& batch) {
    Function& function = *create_cpu_function(*lane.getParent(), lane.getFunctionType(), "batch");
    function.setAttributes(lane.getAttributes());
    function.setLinkage(GlobalValue::InternalLinkage);
    Lineariser(lane, function, batch).run(code);
    lane.eraseFromParent();
    return function;
}

} // namespace gridsan::compiler
