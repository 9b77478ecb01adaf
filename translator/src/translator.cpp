// The pipeline, from class files to OpenCL C.
#include "bytelift/translator/translator.hpp"

#include "analysis/variance.hpp"
#include "bytelift/interface/tiling.hpp"
#include "classfile/class_file.hpp"
#include "interface/released_tilings.hpp"
#include "ir/printer.hpp"
#include "ir/verifier.hpp"
#include "kernel_compiler.hpp"
#include "lift/lifter.hpp"
#include "opencl/signature.hpp"
#include "pass_table.hpp"
#include "support/blame.hpp"

namespace bytelift {

struct Translation::Contents {
    ir::Module module;
};

namespace {

class Pipeline {
public:
    Pipeline(const TranslationRequest& request, Translation::Contents& contents, HostFacts* facts)
        : request_(request),
          module_(contents.module),
          options_{.verifies = request.onStage != nullptr, .facts = facts} {}

    void run() {
        report("lift");
        ir::verify(module_);
        cleanUp();
        const bool hasViews = factorIndices();
        // After the clean-up, so that only inputs which live code uses are asked about.
        if (options_.facts != nullptr && step("specialize")) cleanUp();
        // Early exits make the rest of a loop unconditional, which lets more be hoisted.
        step("arrange-branches");
        step("hoist-invariants");
        if (step("shift-counters")) tidyLoops();
        closeInductions();
        if (hasViews && step("count-offsets")) {
            simplify();
            factorIndices();
            step("arrange-branches");
            step("hoist-invariants");
        }
        // Hoisting brings equal values together.
        step("reduce-regions");
        simplify();
        step("arrange-branches");

        // Last, because a proof holds only where its node stands.
        step("footprint");
        step("apply-proofs");
        step("remove-dead-code");
        step("complete-interface");
        module_.interface.hasOpenLoops = analysis::hasOpenLoops(module_);
        opencl::chooseSignature(module_);
        ir::verify(module_);
        module_.interface.compiler = makeCompiler(module_);
    }

private:
    void report(std::string_view stage) const {
        if (request_.onStage) request_.onStage(stage, ir::print(module_));
    }

    bool step(std::string_view pass) {
        const bool foundWork = runPass(pass, module_, options_);
        if (foundWork) report(pass);
        return foundWork;
    }

    void simplify() {
        step("simplify");
        step("remove-dead-code");
    }

    bool factorIndices() {
        if (!step("factor-indices")) return false;
        simplify();
        return true;
    }

    /// Once for each level of loops that a running index may pass through.
    void closeInductions() {
        constexpr int kDeepestNest = 3;
        for (int level = 0; level < kDeepestNest && step("close-inductions"); ++level) tidyLoops();
    }

    void tidyLoops() {
        cleanUp();
        step("arrange-branches");
        step("hoist-invariants");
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
            step("reduce-regions");
            simplify();
        }
    }

    const TranslationRequest& request_;
    ir::Module& module_;
    const PassOptions options_;
};

}  // namespace

Translation translate(const TranslationRequest& request, ClassSource& classes, HostFacts* facts) {
    auto contents =
        std::make_shared<Translation::Contents>(Translation::Contents{lift::liftKernel(request, classes, facts)});
    try {
        Pipeline(request, *contents, facts).run();
    } catch (const TranslationError& error) {
        Diagnostic diagnostic = error.diagnostic();
        diagnostic.stack = {firstUsersFrame(contents->module.positions)};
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
