package dev.bytelift.internal.launch;

import dev.bytelift.internal.profile.Contents;
import dev.bytelift.internal.profile.Watch;
import java.util.ArrayList;
import java.util.List;

/** Shows the profiler one launch on a device, and what became of its arrays. */
final class LaunchWatch {
    /** The arrays of one buffer, from {@code first} up to {@code end} in the table. */
    private record Followed(int first, int end, Object[] arrays, boolean travels, boolean written, Contents before) {
    }

    private final Watch watch = new Watch();
    private final Request request;
    private final Result result;
    private final List<Followed> buffers = new ArrayList<>();

    LaunchWatch(Request request, Result result) {
        this.request = request;
        this.result = result;
    }

    /** Call it once the table says how each array travels, and before the request is encoded. */
    void inspect(Call call, ArrayTable table) {
        if (!watch.watchesArrays()
                || Devices.zeroCopy(request.device()) && DeviceFacts.of(request.device()).sharesHostMemory()) {
            return;
        }
        result.countByArray(table);
        for (int buffer = 0; buffer < call.buffers().length; buffer++) {
            int first = table.start(buffer);
            int end = table.end(buffer);
            if (end > first && !call.isTransient(buffer) && !table.isScratch(first)) {
                Object[] arrays = table.hostArrays(first, end);
                boolean travels = table.isImplicit(first);
                String name = call instanceof TranslatedCall java && !Watch.isBuiltIn(request.receiver())
                        ? java.binding().program().bufferName(buffer) : "";
                buffers.add(new Followed(first, end, arrays, travels, call.mayWrite(buffer),
                        travels ? watch.inspect(arrays, name) : null));
            }
        }
    }

    void finish(LaunchReport report) {
        watch.launched(request.receiver(), request.range(), result.completedPasses(), report);
        for (Followed buffer : buffers) {
            long uploaded = 0;
            for (int index = buffer.first(); index < buffer.end(); index++) {
                uploaded += result.uploadedBytes(index);
            }
            watch.uploaded(buffer.before(), uploaded);
            if (buffer.written() && buffer.travels()) {
                watch.downloaded(buffer.arrays(), report.transfers().downloadedBytes());
            } else if (buffer.written()) {
                watch.changedOnDevice(buffer.arrays());
            }
        }
    }
}
