// Makes the driver's devices play cards that have a place on the bus and a UUID.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

/// Device N, from 0, has the bus 0x90 - 0x10 * N, so the bus has them in the other order, and UUID bytes of 0xa0 + N.
/// With `twoDrivers`, devices 0 and 1 are instead the same card, each on a platform of its own: the first as Mesa shows
/// a Radeon, and the second as ROCm does: the maker's own driver, with half the compute units and AMD's extension.
void playCards(cl_icd_dispatch& table, bool twoDrivers);
