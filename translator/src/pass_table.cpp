#include "pass_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/footprint_analysis.hpp"
#include "ir/verifier.hpp"
#include "lower/lower.hpp"
#include "passes/passes.hpp"
#include "schedule/passes.hpp"
#include "support/errors.hpp"

namespace bytelift {
namespace {

#ifdef NDEBUG
constexpr bool kAlwaysVerifies = false;
#else
constexpr bool kAlwaysVerifies = true;
#endif

/// What a pass runs on.
struct Subject {
    ir::Function& function;
    const std::vector<ir::Memory>& memories;
    const std::vector<ir::Function>& callees;
    bool fastMath;
    const PassOptions& options;
    ir::Module* module = nullptr;
    schedule::Draft* draft = nullptr;
    bool foundWork = true;
};

struct Pass {
    /// A draft's only function is its kernel.
    enum class Scope : std::uint8_t { EachFunction, Kernel, Module, Draft };
    std::string_view name;
    Scope scope;
    void (*run)(Subject&);
};

template <void (*Run)(ir::Function&)>
void onFunction(Subject& on) {
    Run(on.function);
}

template <void (*Run)(ir::Function&, bool)>
void withFastMath(Subject& on) {
    Run(on.function, on.fastMath);
}

template <void (*Run)(schedule::Draft&)>
void onDraft(Subject& on) {
    Run(*on.draft);
}

using Scope = Pass::Scope;

constexpr auto kPasses = std::to_array<Pass>({
    {"reduce-regions", Scope::EachFunction, onFunction<passes::reduceRegions>},
    {"simplify", Scope::EachFunction,
     [](Subject& on) { passes::simplify(on.function, on.memories.size(), on.fastMath); }},
    {"remove-dead-code", Scope::EachFunction, [](Subject& on) { passes::removeDeadCode(on.function, on.memories); }},
    {"hoist-invariants", Scope::EachFunction, onFunction<passes::hoistInvariants>},
    {"arrange-branches", Scope::EachFunction, onFunction<passes::arrangeBranches>},
    {"close-inductions", Scope::Kernel,
     [](Subject& on) { on.foundWork = passes::closeInductions(on.function, on.fastMath); }},
    {"shift-counters", Scope::Kernel,
     [](Subject& on) { on.foundWork = passes::shiftCounters(on.function, on.fastMath); }},
    {"apply-proofs", Scope::Kernel, [](Subject& on) { passes::applyProofs(on.function, on.options.proved); }},
    {"promote-to-variables", Scope::Kernel, onFunction<passes::promoteToVariables>},
    {"forward-stores", Scope::Kernel, withFastMath<passes::forwardStores>},
    {"trim-local-clears", Scope::Kernel,
     [](Subject& on) { passes::trimLocalClears(on.function, on.memories, on.options.groupSize); }},
    {"narrow-blocks", Scope::Kernel, onFunction<passes::narrowBlocks>},
    {"drop-barriers", Scope::Kernel, onFunction<schedule::dropBarriers>},
    {"inline-calls", Scope::Kernel, [](Subject& on) { passes::inlineCalls(on.function, on.callees); }},
    {"factor-indices", Scope::Module, [](Subject& on) { on.foundWork = passes::factorIndices(*on.module); }},
    {"count-offsets", Scope::Module,
     [](Subject& on) { on.foundWork = passes::countOffsets(*on.module, on.options.facts); }},
    {"specialize", Scope::Module,
     [](Subject& on) { on.foundWork = passes::specialize(*on.module, *on.options.facts); }},
    {"footprint", Scope::Module, [](Subject& on) { analysis::analyzeFootprint(*on.module); }},
    {"complete-interface", Scope::Module, [](Subject& on) { passes::completeInterface(*on.module); }},

    {"clean-up", Scope::Draft, onDraft<schedule::cleanUp>},
    {"note-checks", Scope::Draft, onDraft<schedule::noteChecks>},
    {"map-ids", Scope::Draft, [](Subject& on) { schedule::mapIds(*on.draft, *on.options.ids); }},
    {"normalize-counters", Scope::Draft, onDraft<schedule::normalizeCounters>},
    {"spread-loops", Scope::Draft, [](Subject& on) { on.foundWork = schedule::spreadLoops(*on.draft); }},
    {"assign-axes", Scope::Draft, onDraft<schedule::assignAxes>},
    {"convert-branches-to-share", Scope::Draft,
     [](Subject& on) { schedule::convertBranches(*on.draft, ir::LoopMark::Shared); }},
    {"share-loops", Scope::Draft, onDraft<schedule::shareLoops>},
    {"convert-branches-to-stage", Scope::Draft,
     [](Subject& on) {
         schedule::convertBranches(*on.draft,
                                   on.draft->schedule.transposes ? ir::LoopMark::None : ir::LoopMark::Staged);
     }},
    {"stage-loads", Scope::Draft, onDraft<schedule::stageLoads>},
    {"version-interior", Scope::Draft, onDraft<schedule::versionInterior>},
    {"unroll-loops", Scope::Draft, onDraft<schedule::unrollLoops>},
    {"fix-group-size", Scope::Draft, [](Subject& on) { schedule::fixGroupSize(*on.draft, on.options.groupSize); }},
    {"serialize-groups", Scope::Draft, [](Subject& on) { schedule::serializeGroups(*on.draft, on.options.groupSize); }},
    {"reduce-divisions", Scope::Draft, onDraft<schedule::reduceDivisions>},
    {"cheapen-checks", Scope::Draft, onDraft<schedule::cheapenChecks>},
    {"defer-hand-overs", Scope::Draft, [](Subject& on) { on.foundWork = schedule::deferHandOvers(*on.draft); }},
    {"restart-hand-overs", Scope::Draft, [](Subject& on) { on.foundWork = schedule::restartHandOvers(*on.draft); }},
    {"tile", Scope::Draft, [](Subject& on) { schedule::tile(*on.draft, on.options.accumulators); }},
    {"combine-accesses", Scope::Draft, onDraft<schedule::combineAccesses>},
    {"privatize-atomics", Scope::Draft,
     [](Subject& on) { schedule::privatizeAtomics(*on.draft, on.options.accumulators); }},

    {"add-meeting-points", Scope::Kernel, [](Subject& on) { lower::addMeetingPoints(on.function, on.memories); }},
    {"give-loops-a-way-out", Scope::EachFunction,
     [](Subject& on) { lower::giveLoopsAWayOut(on.function, on.fastMath, on.options.barriers); }},
    {"divide-in-double", Scope::EachFunction, withFastMath<lower::divideInDouble>},
    {"narrow-doubles", Scope::EachFunction, withFastMath<lower::narrowDoubles>},
    {"soften-doubles", Scope::Module, [](Subject& on) { lower::softenDoubles(*on.module); }},
    {"correct-division", Scope::Module, [](Subject& on) { lower::correctDivision(*on.module); }},
    {"keep-denormals", Scope::Module, [](Subject& on) { lower::keepDenormals(*on.module); }},
    {"link-library", Scope::Module, [](Subject& on) { lower::linkLibrary(*on.module); }},
    {"hide-negation", Scope::EachFunction, withFastMath<lower::hideNegation>},
    {"hide-zeros", Scope::EachFunction, withFastMath<lower::hideZeros>},
    {"hide-counters", Scope::EachFunction, withFastMath<lower::hideCounters>},
    {"mark-mixed-counters", Scope::EachFunction, [](Subject& on) { lower::markMixedCounters(on.function); }},
    {"hide-widening", Scope::EachFunction, withFastMath<lower::hideWidening>},
});

const Pass& passNamed(std::string_view name) {
    const auto pass = std::ranges::find(kPasses, name, &Pass::name);
    if (pass == kPasses.end()) internalError(fmt::format("there is no pass '{}'", name));
    return *pass;
}

void verifyAfter(std::string_view name, const ir::Module& module, const ir::Function& function) {
    if (const std::optional<ir::Fault> fault = ir::findFault(module, function))
        internalError(fmt::format("after {}, {}", name, fault->reason));
}

}  // namespace

std::vector<std::string_view> passNames() {
    std::vector<std::string_view> names;
    for (const Pass& pass : kPasses) names.push_back(pass.name);
    return names;
}

bool needsDraft(std::string_view name) {
    return passNamed(name).scope == Scope::Draft;
}

bool runPass(std::string_view name, ir::Module& module, const PassOptions& options) {
    const Pass& pass = passNamed(name);
    if (pass.scope == Scope::Draft) internalError(fmt::format("the pass '{}' needs a draft", name));
    const auto runOn = [&](ir::Function& function) {
        Subject subject{function, module.memories, module.functions, module.interface.fastMath, options, &module};
        pass.run(subject);
        if (kAlwaysVerifies || options.verifies) verifyAfter(name, module, function);
        return subject.foundWork;
    };
    if (pass.scope == Scope::EachFunction) std::ranges::for_each(module.functions, runOn);
    return runOn(module.kernel);
}

bool runPass(std::string_view name, schedule::Draft& draft, const ir::Module& module, const PassOptions& options) {
    const Pass& pass = passNamed(name);
    if (pass.scope == Scope::Module) internalError(fmt::format("the pass '{}' needs a module", name));
    Subject subject{draft.kernel, draft.memories, module.functions, draft.fastMath, options, nullptr, &draft};
    pass.run(subject);
    if (kAlwaysVerifies || options.verifies)
        verifyAfter(name, {.functions = module.functions, .memories = draft.memories}, draft.kernel);
    return subject.foundWork;
}

}  // namespace bytelift
