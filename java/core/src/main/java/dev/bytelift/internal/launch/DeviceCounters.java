package dev.bytelift.internal.launch;

import dev.bytelift.internal.Mirrors;

/** The bytes that one device has moved so far, and those that it holds now. */
@Mirrors("DeviceCounters")
record DeviceCounters(long uploadedBytes, long downloadedBytes, long allocatedBytes, long pageLockedTransferBytes) {
}
