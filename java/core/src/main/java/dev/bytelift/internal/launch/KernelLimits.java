package dev.bytelift.internal.launch;

/** What a built kernel allows and needs on one device. */
public record KernelLimits(int maxGroupSize, int preferredGroupMultiple, long localBytes, long privateBytes) {
}
