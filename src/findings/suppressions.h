#pragma once

#include "findings/report.h"

#include <string>
#include <string_view>
#include <vector>

/// Suppression files, `gridsan-ignore` comments and the filters by kernel and by check.
namespace gridsan::findings {

/// Reads the suppression files and filters that the settings name, once. Throws Error if one is bad.
void load_suppressions();

/// Marks the findings that are suppressed or filtered out, and records which suppressions were used.
/// Throws as `load_suppressions` does.
void apply_suppressions(Report& report);

/// Whether `apply_suppressions` would mark it.
bool would_be_suppressed(const Finding& finding);

/// The lines of a kernel source that have a `gridsan-ignore` comment.
std::vector<SourceLocation> suppressing_comments(const std::string& file, std::string_view source);

} // namespace gridsan::findings
