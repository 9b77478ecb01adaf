#include "passes/passes.hpp"
#include "variant/variant_passes.hpp"

namespace bytelift::variant {

void cleanUp(Draft& draft) {
    for (int round = 0; round < 2; ++round) {
        passes::simplify(draft.kernel, draft.memories.size(), draft.fastMath);
        passes::removeDeadCode(draft.kernel, draft.memories);
        if (round == 0) passes::reduceRegions(draft.kernel);
    }
    passes::arrangeBranches(draft.kernel);
}

}  // namespace bytelift::variant
