// Makes any call of the driver fail, or any command be terminated. A test steers this through the file that
// BYTELIFT_TEST_CONTROL names, which both sides map: it holds the numbers of Control.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

/// Wraps each entry that the runtime uses. Does nothing without the file.
void injectFaults(cl_icd_dispatch& table);
