// The pipeline, from class files to OpenCL C.
#include "bytelift/translator/translator.hpp"

#include "analysis/dependence.hpp"
#include "analysis/footprint_analysis.hpp"
#include "classfile/class_file.hpp"
#include "ir/printer.hpp"
#include "ir/verifier.hpp"
#include "lift/lifter.hpp"
#include "opencl/emitter.hpp"
#include "opencl/signature.hpp"
#include "passes/passes.hpp"
#include "variant/explanation.hpp"

namespace bytelift {

struct Translation::Contents {
    ir::Module module;
    analysis::IdSpace ids;
};

namespace {

class Pipeline {
public:
    Pipeline(const TranslationRequest& request, Translation::Contents& contents)
        : request_(request), module_(contents.module), ids_(contents.ids) {}

    void run(HostFacts* facts) {
        report("lift");
        ir::verify(module_);
        cleanUp();
        // After the clean-up, so that only inputs which live code uses are asked about.
        if (facts != nullptr && passes::specialize(module_, *facts)) {
            report("specialize");
            cleanUp();
        }
        // Early exits make the rest of a loop unconditional, which lets more be hoisted.
        onEachFunction("arrange-branches", passes::arrangeBranches);
        onEachFunction("hoist-invariants", passes::hoistInvariants);
        // Hoisting brings equal values together.
        onEachFunction("reduce-regions", passes::reduceRegions);
        simplify();
        onEachFunction("arrange-branches", passes::arrangeBranches);

        // Last, because a proof holds only where its node stands.
        analysis::analyzeFootprint(module_);
        report("footprint");
        passes::applyProofs(module_.kernel, {});
        passes::removeDeadCode(module_.kernel, module_.memories);
        passes::completeInterface(module_);
        module_.interface.hasOpenLoops = analysis::hasOpenLoops(module_);
        ids_ = analysis::findIdSpace(module_.kernel);
        variant::findTilingHints(module_, ids_);
        opencl::chooseSignature(module_);
        report("apply-proofs");
        ir::verify(module_);
    }

private:
    void report(std::string_view stage) const {
        if (request_.onStage) request_.onStage(stage, ir::print(module_));
    }

    template <typename Pass>
    void onEachFunction(std::string_view stage, Pass pass) {
        for (ir::Function& function : module_.functions) pass(function);
        pass(module_.kernel);
        report(stage);
    }

    void simplify() {
        onEachFunction("simplify", [&](ir::Function& function) {
            passes::simplify(function, module_.memories.size(), module_.interface.fastMath);
        });
        onEachFunction("remove-dead-code",
                       [&](ir::Function& function) { passes::removeDeadCode(function, module_.memories); });
    }

    [[nodiscard]] int nodeCount() const {
        int count = module_.kernel.size();
        for (const ir::Function& function : module_.functions) count += function.size();
        return count;
    }

    /// Each of these uncovers work for the others.
    void cleanUp() {
        constexpr int kMostRounds = 6;
        for (int round = 0, before = 0; round < kMostRounds && nodeCount() != before; ++round) {
            before = nodeCount();
            onEachFunction("reduce-regions", passes::reduceRegions);
            simplify();
        }
    }

    const TranslationRequest& request_;
    ir::Module& module_;
    analysis::IdSpace& ids_;
};

void tileDraft(variant::Draft& draft, const analysis::TileSpace& space) {
    if (draft.tiling.depth == 0) variant::versionInterior(draft);
    variant::cleanUp(draft);
    variant::normalizeCounters(draft);
    variant::cleanUp(draft);
    if (draft.tiling.depth == 0) variant::unrollLoops(draft);
    passes::hoistInvariants(draft.kernel);
    variant::cleanUp(draft);
    passes::promoteToVariables(draft.kernel);
    if (draft.tiling.depth > 0) variant::stageLoads(draft);
    variant::reduceDivisions(draft);
    variant::cleanUp(draft);
    variant::tile(draft, space);
}

/// The second half of the pipeline, which runs for each variant.
variant::Draft draftOf(const Translation::Contents& contents, const Variant& wanted) {
    const ir::Module& module = contents.module;
    variant::Draft draft{module.kernel, module.memories, wanted.tiling, module.interface.fastMath};
    passes::applyProofs(draft.kernel, wanted.proved);
    if (wanted.tiling == Tiling{}) {
        variant::cleanUp(draft);
        passes::trimLocalClears(draft.kernel, draft.memories);
        if (wanted.groupSize[0] > 0) variant::fixGroupSize(draft, wanted.groupSize);
        variant::noteChecks(draft);
        variant::cheapenChecks(draft);
        variant::cleanUp(draft);
        passes::promoteToVariables(draft.kernel);
        variant::reduceDivisions(draft);
    } else {
        const analysis::TileSpace space(module.kernel, contents.ids, wanted.tiling);
        variant::remapIds(draft, space);
        passes::inlineCalls(draft.kernel, module.functions);
        variant::cleanUp(draft);
        variant::noteChecks(draft);
        tileDraft(draft, space);
    }
    variant::cleanUp(draft);
    return draft;
}

}  // namespace

Translation translate(const TranslationRequest& request, ClassSource& classes, HostFacts* facts) {
    auto contents =
        std::make_shared<Translation::Contents>(Translation::Contents{lift::liftKernel(request, classes, facts)});
    try {
        Pipeline(request, *contents).run(facts);
    } catch (const TranslationError& error) {
        Diagnostic diagnostic = error.diagnostic();
        diagnostic.stack = {contents->module.positions.at(0).frame};
        throw TranslationError(std::move(diagnostic));
    }
    return Translation(std::move(contents));
}

Translation::Translation(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

const KernelInterface& Translation::interface() const {
    return contents_->module.interface;
}

std::string Translation::openCl(const Variant& variant) const {
    variant::Draft draft = draftOf(*contents_, variant);
    const ir::Module& general = contents_->module;
    const ir::Module module{std::move(draft.kernel), general.functions, std::move(draft.memories), general.positions,
                            general.interface};
    ir::verify(module);
    return opencl::emit(module, module.kernel, variant);
}

std::string Translation::explain(const Variant& variant) const {
    return variant::explanationOf(draftOf(*contents_, variant), contents_->module.positions);
}

std::string Translation::ir() const {
    return ir::print(contents_->module);
}

ClassSummary summarizeClass(std::span<const std::uint8_t> classFile) {
    const classfile::ClassFile parsed({classFile.begin(), classFile.end()});
    return {parsed.name, parsed.superName, parsed.is(classfile::kAbstract)};
}

}  // namespace bytelift
