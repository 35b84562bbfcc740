#include "compiler/passes/pointer_parts.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

/// `part` says which part of the variable `value` is, and whether it is rather that part's address.
void show(Builder& builder, Value* value, DILocalVariable* variable, DIExpression* part) {
    if (is_pointer_like(value->getType()))
        value = call_marker(builder, Marker::HostAddress, builder.getInt64Ty(), {value});
    call_marker(builder, Marker::Show, {value})
        ->setMetadata(shown_metadata, MDNode::get(builder.getContext(), {variable, part}));
}

void show_record(DbgVariableRecord& record, Instruction& before) {
    DIExpression* part = record.getExpression();
    if (record.isKillLocation() || record.hasArgList() || part->isComplex() ||
        record.getVariableLocationOp(0)->getType()->isAggregateType())
        return;
    Builder builder(&before);
    builder.SetCurrentDebugLocation(record.getDebugLoc());
    show(builder, record.getVariableLocationOp(0), record.getVariable(),
         record.isDbgDeclare() ? DIExpression::prepend(part, DIExpression::DerefBefore) : part);
}

/// Local arrays and program-scope variables are no globals of the compiled code, so they become the kernel's own.
void show_globals(Function& kernel) {
    DISubprogram* scope = kernel.getSubprogram();
    LLVMContext& context = kernel.getContext();
    Builder builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation(DILocation::get(context, 0, 0, scope));
    for (GlobalVariable& global : kernel.getParent()->globals()) {
        SmallVector<DIGlobalVariableExpression*> descriptions;
        global.getDebugInfo(descriptions);
        global.removeDeadConstantUsers();
        if (descriptions.empty() || global.use_empty() || !global.hasInitializer())
            continue;
        const DIGlobalVariable& named = *descriptions.front()->getVariable();
        if (!named.getName().empty())
            show(builder, &global,
                 DILocalVariable::get(context, scope, named.getName(), named.getFile(), named.getLine(),
                                      named.getType(), 0, DINode::FlagZero, 0, nullptr),
                 DIExpression::get(context, {dwarf::DW_OP_deref}));
    }
    for (DICompileUnit* unit : kernel.getParent()->debug_compile_units())
        unit->replaceGlobalVariables(nullptr);
}

} // namespace

void show_variables(Function& kernel) {
    SmallVector<std::pair<DbgVariableRecord*, Instruction*>> records;
    for (Instruction& instruction : instructions(kernel))
        for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange()))
            records.emplace_back(&record, &instruction);
    for (const auto& [record, before] : records)
        show_record(*record, *before);
    for (Instruction& instruction : instructions(kernel))
        instruction.dropDbgRecords();
    if (kernel.getSubprogram() != nullptr)
        show_globals(kernel);
}

} // namespace gridsan::compiler
