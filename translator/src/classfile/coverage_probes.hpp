// JaCoCo makes each method fetch an array of flags into a new local variable, and set one at the end of each branch.
// The program never reads them, so leaving them out changes nothing but the coverage report.
#pragma once

#include <vector>

#include "classfile/code.hpp"

namespace bytelift::classfile {

/// Leaves other methods as they are. Targets must have been resolved, and the last instruction must not fall through.
void removeCoverageProbes(std::vector<Instruction>& code, const ConstantPool& pool);

}  // namespace bytelift::classfile
