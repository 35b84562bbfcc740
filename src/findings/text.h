#pragma once

#include "findings/report.h"

#include <string>

/// Findings for a terminal. Whatever the user's files hold comes out as plain text.
namespace gridsan::findings {

/// "kernel.cl:11:26", as far as it is known.
std::string place_text(const SourceLocation& location);

/// Ends with an empty line.
std::string finding_text(const Finding& finding, bool color);

/// Every finding that is not suppressed, and every remark and failure.
std::string entries_text(const Report& report, bool color);

/// "1 error in 2 launches on the gridsan CPU device; 3 findings suppressed".
std::string totals_text(const Report& report, bool color);

/// Who did it first and how often, the notes, the cause and the fix. None is empty.
std::vector<Note> details_of(const Finding& finding);

/// Says that a suppression suppressed nothing, and which.
std::string unused_text(const Suppression& suppression);

/// The closing lines: the totals, each finding with its final count, and the suppressions that were not used.
std::string summary_text(const Report& report, bool color);

} // namespace gridsan::findings
