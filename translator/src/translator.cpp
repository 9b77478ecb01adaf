// The pipeline, from class files to OpenCL C.
#include "bytelift/translator/translator.hpp"

#include "analysis/footprint_analysis.hpp"
#include "analysis/variance.hpp"
#include "bytelift/interface/tiling.hpp"
#include "classfile/class_file.hpp"
#include "interface/released_tilings.hpp"
#include "ir/printer.hpp"
#include "ir/verifier.hpp"
#include "kernel_compiler.hpp"
#include "lift/lifter.hpp"
#include "opencl/signature.hpp"
#include "passes/passes.hpp"

namespace bytelift {

struct Translation::Contents {
    ir::Module module;
};

namespace {

class Pipeline {
public:
    Pipeline(const TranslationRequest& request, Translation::Contents& contents)
        : request_(request), module_(contents.module) {}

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
        closeInductions();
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
        opencl::chooseSignature(module_);
        report("apply-proofs");
        ir::verify(module_);
        module_.interface.compiler = makeCompiler(module_);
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

    /// Once for each level of loops that a running index may pass through.
    void closeInductions() {
        constexpr int kDeepestNest = 3;
        ir::Function& kernel = module_.kernel;
        for (int level = 0; level < kDeepestNest && passes::closeInductions(kernel, module_.interface.fastMath);
             ++level) {
            report("close-inductions");
            cleanUp();
            onEachFunction("arrange-branches", passes::arrangeBranches);
            onEachFunction("hoist-invariants", passes::hoistInvariants);
        }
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
    return interface().compiler->openCl(specOf(interface(), variant), targetOf(variant));
}

std::string Translation::explain(const Variant& variant) const {
    const std::string text = interface().compiler->explain(specOf(interface(), variant));
    return describe(variant.tiling) + text.substr(text.find('\n'));
}

std::string Translation::ir() const {
    return ir::print(contents_->module);
}

ClassSummary summarizeClass(std::span<const std::uint8_t> classFile) {
    const classfile::ClassFile parsed({classFile.begin(), classFile.end()});
    return {parsed.name, parsed.superName, parsed.is(classfile::kAbstract)};
}

}  // namespace bytelift
