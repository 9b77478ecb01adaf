// Every pass by its name. The pipelines and the tests in tests/translator/passes run them through this table.
#pragma once

#include <array>
#include <map>
#include <string_view>
#include <vector>

#include "analysis/id_space.hpp"
#include "bytelift/translator/host_facts.hpp"
#include "opencl/barriers.hpp"

namespace bytelift {

namespace schedule {
struct Draft;
}

/// What some passes need beside the code.
struct PassOptions {
    bool verifies = false;  ///< After the pass. A build without NDEBUG always does.
    HostFacts* facts = nullptr;
    std::vector<bool> proved;
    const analysis::IdSpace* ids = nullptr;
    std::array<int, 3> groupSize{};
    std::map<int, ir::AtomicKind> accumulators;
    opencl::BarrierStyle barriers = opencl::BarrierStyle::Plain;
};

std::vector<std::string_view> passNames();
/// Whether the pass is one of schedule/, which runs on a draft only.
bool needsDraft(std::string_view name);

/// These return false if the pass is one that says whether it found work, and it found none.
bool runPass(std::string_view name, ir::Module& module, const PassOptions& options);
/// On the draft of a variant of `module`.
bool runPass(std::string_view name, schedule::Draft& draft, const ir::Module& module, const PassOptions& options);

}  // namespace bytelift
