// Plays a driver that terminates a command: the command has no effect, clFinish succeeds, and only its event tells.
// Under NVIDIA's name, as on its driver, all later commands and waits on the queue fail too.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <cstdint>

enum class Fate : std::uint8_t { Runs, Terminated, TerminatedWithQueue };

/// Wraps the commands in `table`. `nextFate` is asked for each. With its queue, all later commands there go too.
void terminateCommands(cl_icd_dispatch& table, Fate (*nextFate)());
