package dev.bytelift;

/**
 * Counts of bytes copied between Java and devices. Memory that a CPU device works on in place is not counted.
 *
 * @param uploadedBytes bytes copied to a device
 * @param downloadedBytes bytes copied from a device
 */
public record Transfers(long uploadedBytes, long downloadedBytes) {
    /**
     * Returns what has moved since an earlier reading of the same counters.
     *
     * @param earlier the earlier reading
     * @return the difference
     */
    public Transfers minus(Transfers earlier) {
        return new Transfers(uploadedBytes - earlier.uploadedBytes, downloadedBytes - earlier.downloadedBytes);
    }
}
