#include "compiler/passes/passes.h"
#include "compiler/passes/scopes.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

constexpr StringRef variable_metadata = "gridsan.variable";

DIExpression* without_address_space(const DIExpression& expression) {
    unsigned space = 0;
    const DIExpression* rest = DIExpression::extractAddressClass(&expression, space);
    return DIExpression::get(expression.getContext(), rest != nullptr ? rest->getElements() : std::nullopt);
}

} // namespace

void mark_declarations(Function& function, bool keeps_debug_records) {
    SmallVector<AllocaInst*> allocas;
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
        if (auto* alloca = dyn_cast<AllocaInst>(&instruction))
            allocas.push_back(alloca);
        else if (instruction.isLifetimeStartOrEnd())
            instruction.eraseFromParent();
    }
    DISubprogram* body = function.getSubprogram();
    const DebugLoc whole_body = body != nullptr ? DILocation::get(function.getContext(), 0, 0, body) : nullptr;
    const bool follows_blocks = has_exact_blocks(allocas, function);
    for (AllocaInst* alloca : allocas) {
        Instruction* scope_start = &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
        DebugLoc declared = whole_body;
        for (DbgVariableRecord* declaration : findDVRDeclares(alloca)) {
            DILocalVariable* variable = declaration->getVariable();
            alloca->setMetadata(variable_metadata, variable);
            // Whatever LLVM appends to the names of its registers comes after the dots.
            alloca->setName(variable->getName() + "..");
            if (!variable->isParameter()) {
                scope_start = declaration->getMarker()->MarkedInstr;
                declared = declaration->getDebugLoc();
            }
        }
        Builder builder(scope_start);
        builder.SetCurrentDebugLocation(follows_blocks ? declared : whole_body);
        call_marker(builder, Marker::Declare, {alloca});
    }
    for (Instruction& instruction : instructions(function)) {
        if (!keeps_debug_records)
            instruction.dropDbgRecords();
        for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange()))
            record.setExpression(without_address_space(*record.getExpression()));
    }
}

const DIVariable* variable_of(const AllocaInst& alloca) {
    return cast_or_null<DIVariable>(alloca.getMetadata(variable_metadata));
}

std::string variable_name(const Value& value) {
    if (isa<ZExtInst, SExtInst, LoadInst>(value))
        return variable_name(*cast<Instruction>(value).getOperand(0));
    const std::size_t end = value.getName().find("..");
    return end != StringRef::npos ? value.getName().take_front(end).str() : "";
}

} // namespace gridsan::compiler
