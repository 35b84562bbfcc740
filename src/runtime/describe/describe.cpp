#include "runtime/describe/describe.h"

#include "findings/reporter.h"
#include "runtime/describe/causes/earlier_races.h"
#include "runtime/describe/mistakes.h"
#include "runtime/describe/pictures.h"
#include "support/error.h"

namespace gridsan::runtime {
namespace {

using findings::Finding;

Explanation explain(const Inquiry& inquiry, Mistake mistake) {
    const Fault& fault = mistake.front();
    switch (fault.key.kind) {
    case FaultKind::OutsideObject:
    case FaultKind::OutsideMember: return explain_overrun(inquiry, mistake);
    case FaultKind::OutsideImage: return explain_pixel(inquiry, fault);
    case FaultKind::NoObject:
    case FaultKind::Misaligned:
    case FaultKind::Forbidden: return explain_pointer(inquiry, fault);
    case FaultKind::Race: return explain_race(inquiry, mistake);
    case FaultKind::ZeroDivisor: return explain_zero_divisor(inquiry, fault);
    case FaultKind::Divergence: return explain_divergence(inquiry, fault);
    case FaultKind::CopyMismatch:
    case FaultKind::CopyNotByAll:
    case FaultKind::CopyNotAwaited:
    case FaultKind::CopyUsedEarly: return explain_async_copy(inquiry, fault);
    case FaultKind::Hang: return explain_hang(inquiry, fault);
    default: return std::nullopt;
    }
}

void diagnose(const Narrator& narrator, std::span<const Fault> faults, std::vector<DiagnosedMistake>& mistakes) {
    Kernel& kernel = narrator.bindings.kernel;
    try {
        const Inquiry inquiry(narrator, kernel.formulas(), faults);
        for (DiagnosedMistake& mistake : mistakes)
            mistake.diagnosis = explain(inquiry, mistake.faults);
    } catch (const Error& error) {
        findings::remark("the findings in kernel `" + kernel.info().name + "` lack causes: " + error.what());
    }
}

Finding describe_mistake(const Narrator& narrator, Mistake mistake) {
    switch (mistake.front().key.kind) {
    case FaultKind::Race: return describe_race(narrator, mistake);
    case FaultKind::UndefinedUse:
    case FaultKind::MissingReturn: return describe_undefined_use(narrator, mistake);
    case FaultKind::Divergence: return describe_divergence(narrator, mistake);
    case FaultKind::CopyMismatch:
    case FaultKind::CopyNotByAll:
    case FaultKind::CopyNotAwaited:
    case FaultKind::CopyUsedEarly: return describe_async_copy(narrator, mistake);
    case FaultKind::Hang:
    case FaultKind::OverBudget: return describe_endless_loop(narrator, mistake);
    case FaultKind::ZeroDivisor: {
        Finding finding = narrator.begin(findings::Kind::DivisionByZero, mistake, "integer division by zero");
        finding.severity = findings::Severity::Warning;
        finding.label = "the divisor is 0, so the result is unspecified";
        for (const Fault& more : mistake.subspan(1))
            Narrator::relate(finding, narrator.locate(more.key.site), "and likewise here");
        return finding;
    }
    case FaultKind::BadPrint: {
        Finding finding =
            narrator.begin(findings::Kind::ApiMisuse, mistake, "printf's arguments do not fit its format");
        finding.severity = findings::Severity::Warning;
        finding.label = "nothing is printed";
        return finding;
    }
    default: return describe_bad_access(narrator, mistake);
    }
}

} // namespace

std::vector<Finding> describe(const Bindings& bindings, std::uint64_t launch_number, std::vector<Fault> faults,
                              std::vector<Fault>* first_faults) {
    const Narrator narrator(bindings, launch_number);
    drop_follow_ons(bindings, faults);
    std::vector<DiagnosedMistake> mistakes = group_into_mistakes(narrator, faults);
    if (mistakes.empty())
        return {};
    diagnose(narrator, faults, mistakes);
    merge_by_cause(mistakes);

    std::vector<Finding> found;
    for (DiagnosedMistake& mistake : mistakes) {
        Finding& finding = found.emplace_back(describe_mistake(narrator, mistake.faults));
        add_pictures(finding, narrator, mistake.faults);
        if (first_faults != nullptr)
            first_faults->push_back(mistake.faults.front());
        remember_race(narrator, mistake.faults);
        if (!mistake.diagnosis)
            continue;
        finding.cause = std::move(mistake.diagnosis->cause);
        for (findings::Related& place : mistake.diagnosis->places)
            Narrator::relate(finding, std::move(place.location), std::move(place.note));
    }
    return found;
}

} // namespace gridsan::runtime
