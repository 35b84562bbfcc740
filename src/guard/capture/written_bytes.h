// A real GPU keeps no record of what was written, so the guard follows the program's commands. Where it cannot tell,
// bytes count as written: a replay may then miss a fault, but never invents one.
#pragma once

#include "guard/records.h"

namespace gridsan::guard {

/// For `--capture`.
void install_write_hooks(Api& table);

void note_written(MemoryRecord& memory);

/// Of the memory's parent, if it has one. They ascend.
std::vector<runtime::ByteRun> written_runs(MemoryRecord& memory);

} // namespace gridsan::guard
