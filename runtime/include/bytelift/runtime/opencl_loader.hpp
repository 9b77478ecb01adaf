// The OpenCL loader is opened at run time, so that the translator also serves machines that have none.
#pragma once

#include <string>

namespace bytelift {

/// Opens the loader if need be. Empty if it can be used; else why not, and what to do about it.
const std::string& openClLoaderProblem();

/// The address of an OpenCL 1.2 function. Throws cl::Error if the loader cannot be used.
void* openClFunction(const char* name);

}  // namespace bytelift
