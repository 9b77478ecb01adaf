// Waiting for brief work on a CPU device, where waking a thread that slept takes longer than the work does.
#pragma once

#include "device/opencl.hpp"

namespace bytelift {

/// False for a while after polling has cost a thread its core, as it does when other work wants the cores too.
bool isPollingWorthwhile();

/// Whether the command completes soon. Its queue must have been flushed.
bool poll(const cl::Event& command);

/// Throws cl::Error if the command has failed.
bool isComplete(const cl::Event& command);

}  // namespace bytelift
