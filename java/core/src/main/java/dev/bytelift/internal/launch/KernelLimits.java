package dev.bytelift.internal.launch;

import dev.bytelift.internal.Mirrors;

/** What a built kernel allows and needs on one device. */
@Mirrors("KernelLimits")
public record KernelLimits(int maxGroupSize, int preferredGroupMultiple, long localBytes, long privateBytes) {
}
