// The order of the passes that make a variant.
#pragma once

#include "analysis/id_space.hpp"
#include "bytelift/internal/compiler.hpp"
#include "pass_table.hpp"
#include "schedule/draft.hpp"

namespace bytelift::schedule {

class Pipeline {
public:
    Pipeline(const ir::Module& module, const analysis::IdSpace& ids, const VariantSpec& variant,
             StageObserver onStage = {});

    Draft& draft() { return draft_; }
    /// The kernel as a module, as far as it has come.
    [[nodiscard]] ir::Module module() const;

    /// Brings the kernel into the form of its schedule, up to the loops that it spreads.
    void formNest();
    /// Spreads one more. Returns whether there was one.
    bool spread();
    /// The last step of forming a nest, which is what the cost model sees.
    void settleNest();
    /// For estimates only: goes on with the code for items away from the borders. Gives the axes that have borders.
    Causes assumeInterior();
    /// For a kernel that uses its work group: the steps before one thread takes each group.
    void formGroups();
    /// All steps.
    void run();

private:
    [[nodiscard]] bool handsOver() const { return !module_.interface.handOverPoints.empty(); }
    bool run(std::string_view pass) { return runPass(pass, draft_, module_, options_); }
    /// Runs the pass, cleans up, and reports the stage.
    bool step(std::string_view pass);
    void runAsWritten();
    void runGroups();
    void runSchedule();

    const ir::Module& module_;
    PassOptions options_;
    StageObserver onStage_;
    Draft draft_;
};

bool isTooLargeToTile(const ir::Module& module);
/// Why a kernel can have no schedule of any kind; empty if it can.
std::string obstacleInCode(const ir::Module& module);
/// Why a kernel has no nest; empty if it has.
std::string obstacleIn(const ir::Module& module);

}  // namespace bytelift::schedule
