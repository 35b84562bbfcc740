#pragma once

#include "findings/finding.h"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gridsan::findings {

/// A line of a suppression file, or a source line with a suppressing comment. Its text identifies it.
struct Suppression {
    SourceLocation location;
    bool is_used = false;
};

/// The outcome of one or more runs, with each mistake once, in the order of discovery.
class Report {
public:
    struct Addition {
        std::size_t index; ///< Into findings().
        bool is_news;      ///< The mistake is new, or worse than it was.
    };

    /// A repeat adds to the count of the first. A worse one also takes over its description.
    /// The mistake stays suppressed only if every repeat is.
    Addition add(Finding finding);
    [[nodiscard]] bool is_news(const Finding& finding) const;
    void add_repeats(std::size_t index, std::uint64_t count);
    /// These return whether the text is new.
    bool add_failure(std::string_view message);
    bool add_remark(std::string_view message);
    bool add_suppression(const Suppression& suppression);
    /// Adds to `device` those that it does not name yet.
    void add_devices(std::string_view names);
    void set_suppressed_by(std::size_t index, std::string reason);
    void merge(const Report& other);

    /// Suppressed ones too.
    [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }
    [[nodiscard]] const std::vector<std::string>& failures() const { return failures_; }
    [[nodiscard]] const std::vector<std::string>& remarks() const { return remarks_; }
    /// In the order of their places.
    [[nodiscard]] std::vector<Suppression> suppressions() const;
    /// Of the findings that are not suppressed.
    [[nodiscard]] std::size_t count(Severity severity) const;
    [[nodiscard]] std::size_t count_suppressed() const;

    /// 2 if gridsan could not do its job, else 1 if there are errors, else 0.
    [[nodiscard]] int exit_status() const;

    std::uint64_t launches = 0;
    std::uint64_t slices = 0;           ///< That the guard cut launches into.
    std::uint64_t longest_slice_ns = 0; ///< Of those that it timed.
    std::string device;                 ///< What ran the kernels. Empty if nothing did.

private:
    std::vector<Finding> findings_;
    std::map<std::pair<Kind, std::string>, std::size_t> index_by_identity_;
    std::vector<std::string> failures_;
    std::vector<std::string> remarks_;
    std::map<std::string, Suppression> suppressions_;
};

/// How the remark begins that tells of a launch that was saved by name.
inline constexpr std::string_view captured_launch_remark = "captured";

inline constexpr std::string_view cpu_device_name = "gridsan CPU device";

} // namespace gridsan::findings
