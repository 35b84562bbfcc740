#include "compiler/targets/debug_tier.h"

#include "abi/execution.h"
#include "compiler/passes/markers.h"
#include "compiler/targets/exact_tier.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

void add_pause(Instruction& before, const DebugLoc& place, Value* site, std::uint64_t stored_bytes = 0) {
    Builder builder(&before);
    builder.SetCurrentDebugLocation(place);
    call_marker(builder, Marker::Pause, {site, builder.getInt64(stored_bytes)});
}

void add_pauses(Function& kernel, const abi::KernelCode& code) {
    Builder constants(kernel.getContext());
    for (CallInst* call :
         find_markers(kernel, {Marker::Load, Marker::Store, Marker::Atomic, Marker::AsyncCopy, Marker::AsyncWait,
                               Marker::Use, Marker::Divide, Marker::ImageFault, Marker::Print, Marker::Return}))
        add_pause(*call->getNextNode(), call->getDebugLoc(), call->getArgOperand(0),
                  marker_of(*call) == Marker::Store ? code.sites[constant_operand(*call, place_site)].size : 0);
    for (CallInst* call : find_markers(kernel, {Marker::Barrier, Marker::Exchange, Marker::Yield}))
        add_pause(*call->getNextNode(), call->getDebugLoc(), constants.getInt32(abi::pause_on_resuming));
    for (BasicBlock& block : kernel)
        if (auto* exit = dyn_cast<ReturnInst>(block.getTerminator()))
            add_pause(*exit, exit->getDebugLoc(), constants.getInt32(abi::pause_at_end));
}

/// Gives each variable, or part of one, room at the end of the frame. Returns the frame's new size.
std::uint64_t mirror_variables(Function& entry, std::uint64_t frame_bytes) {
    constexpr std::uint64_t alignment = 64;
    Argument* frame = entry.getArg(1);
    Builder builder(&entry.getEntryBlock().front());
    AllocaInst* saved_frame = builder.CreateAlloca(frame->getType());
    StoreInst* start = builder.CreateStore(frame, saved_frame);

    DenseMap<std::pair<const MDNode*, const DILocation*>, std::uint64_t> slots;
    for (CallInst* show : find_markers(entry, {Marker::Show})) {
        MDNode* shown = show->getMetadata(shown_metadata);
        const DILocation* place = show->getDebugLoc().get();
        const auto [slot, is_new] = slots.try_emplace({shown, place->getInlinedAt()}, frame_bytes);
        if (is_new) {
            frame_bytes += abi::max_access_bytes;
            SmallVector<std::uint64_t> steps{dwarf::DW_OP_deref, dwarf::DW_OP_plus_uconst, slot->second};
            DIExpression* location = DIExpression::prependOpcodes(cast<DIExpression>(shown->getOperand(1)), steps);
            start->getParent()->insertDbgRecordAfter(
                DbgVariableRecord::createDVRDeclare(saved_frame, cast<DILocalVariable>(shown->getOperand(0)), location,
                                                    place),
                start);
        }
        builder.SetInsertPoint(show);
        builder.CreateAlignedStore(show->getArgOperand(0), builder.CreatePtrAdd(frame, builder.getInt64(slot->second)),
                                   Align());
        show->eraseFromParent();
    }
    return alignTo(frame_bytes, alignment);
}

void point_at_files(Module& module, const std::map<std::string, std::string>& files) {
    DebugInfoFinder finder;
    finder.processModule(module);
    SmallPtrSet<DIFile*, 8> named;
    SmallVector<DIScope*> scopes(finder.scopes());
    append_range(scopes, finder.subprograms());
    append_range(scopes, finder.compile_units());
    for (const DIScope* scope : scopes)
        if (scope->getFile() != nullptr)
            named.insert(scope->getFile());
    for (DIFile* file : named)
        if (const auto path = files.find(plain_file_name(file->getFilename())); path != files.end())
            file->replaceOperandWith(0, MDString::get(module.getContext(), path->second));
}

} // namespace

void build_debug_tier(Function& kernel, Tables& tables, const abi::KernelRequest& request) {
    add_pauses(kernel, tables.code);
    Function& entry = build_exact_tier(kernel, tables);
    tables.code.frame_bytes = mirror_variables(entry, tables.code.frame_bytes);
    point_at_files(*entry.getParent(), request.source_files);
}

} // namespace gridsan::compiler
