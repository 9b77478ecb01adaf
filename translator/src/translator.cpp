// The pipeline, from class files to OpenCL C.
#include "bytelift/translator/translator.hpp"

#include "analysis/divergence.hpp"
#include "analysis/footprint_analysis.hpp"
#include "bytelift/interface/tiling.hpp"
#include "classfile/class_file.hpp"
#include "ir/printer.hpp"
#include "ir/verifier.hpp"
#include "lift/lifter.hpp"
#include "opencl/emitter.hpp"
#include "opencl/signature.hpp"
#include "passes/passes.hpp"

namespace bytelift {

struct Translation::Contents {
    ir::Module module;
};

namespace {

class Pipeline {
public:
    Pipeline(const TranslationRequest& request, ir::Module& module) : request_(request), module_(module) {}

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
        module_.interface.tiling = analysis::findTilingHints(module_);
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
};

}  // namespace

Translation translate(const TranslationRequest& request, ClassSource& classes, HostFacts* facts) {
    auto contents =
        std::make_shared<Translation::Contents>(Translation::Contents{lift::liftKernel(request, classes, facts)});
    try {
        Pipeline(request, contents->module).run(facts);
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
    const ir::Module& module = contents_->module;
    const bool isTiled = variant.tiling != Tiling{};
    ir::Function kernel = module.kernel;
    const auto cleanUp = [&] {
        for (int round = 0; round < 2; ++round) {
            passes::simplify(kernel, module.memories.size(), module.interface.fastMath);
            passes::removeDeadCode(kernel, module.memories);
            if (round == 0) passes::reduceRegions(kernel);
        }
        passes::arrangeBranches(kernel);
    };
    passes::applyProofs(kernel, variant.proved, isTiled);
    if (isTiled) passes::inlineCalls(kernel, module.functions);
    cleanUp();
    passes::trimLocalClears(kernel, module.memories);
    passes::promoteToVariables(kernel);
    if (isTiled) passes::tile(kernel, variant.tiling, module.interface.fastMath);
    cleanUp();
    ir::verify(module, kernel);
    return opencl::emit(module, kernel, variant);
}

std::string Translation::explain(const Variant& variant) const {
    return describe(variant.tiling) + "\n";
}

std::string Translation::ir() const {
    return ir::print(contents_->module);
}

ClassSummary summarizeClass(std::span<const std::uint8_t> classFile) {
    const classfile::ClassFile parsed({classFile.begin(), classFile.end()});
    return {parsed.name, parsed.superName, parsed.is(classfile::kAbstract)};
}

}  // namespace bytelift
