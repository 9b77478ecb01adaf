package dev.bytelift.internal.profile;

import dev.bytelift.Profile;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Enabled;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;

/** The Flight Recorder events of one launch or copy, which begin when this is made. */
final class FlightEvents {
    @Name("dev.bytelift.Launch")
    @Label("Kernel Launch")
    @Category("Bytelift")
    static final class LaunchEvent extends Event {
        @Label("Kernel") String kernel;
        @Label("Caller") String caller;
        @Label("Device") String device;
        @Label("Work Items") long items;
        @Label("Passes") int passes;
        @Label("Translate") @Timespan long translateTime;
        @Label("Build") @Timespan long buildTime;
        @Label("Upload") @Timespan long uploadTime;
        @Label("Run") @Timespan long kernelTime;
        @Label("Download") @Timespan long downloadTime;
        @Label("Uploaded") @DataAmount long uploadedBytes;
        @Label("Downloaded") @DataAmount long downloadedBytes;
    }

    @Name("dev.bytelift.Copy")
    @Label("Put or Get")
    @Category("Bytelift")
    static final class CopyEvent extends Event {
        @Label("Caller") String caller;
        @Label("Uploaded") @DataAmount long uploadedBytes;
        @Label("Downloaded") @DataAmount long downloadedBytes;
    }

    @Name("dev.bytelift.UnchangedUpload")
    @Label("Unchanged Upload")
    @Description("An array went to a device with the contents that it had when it last transferred the bus")
    @Category("Bytelift")
    @Enabled(false)
    static final class RepeatEvent extends Event {
        @Label("Array") String array;
        @Label("Caller") String caller;
        @Label("Uploaded") @DataAmount long uploadedBytes;
    }

    private static final EventType LAUNCH = EventType.getEventType(LaunchEvent.class);
    private static final EventType COPY = EventType.getEventType(CopyEvent.class);
    private static final EventType REPEAT = EventType.getEventType(RepeatEvent.class);

    private final LaunchEvent launchEvent = new LaunchEvent();
    private final CopyEvent copyEvent = new CopyEvent();

    FlightEvents() {
        launchEvent.begin();
        copyEvent.begin();
    }

    static boolean anyEnabled() {
        return LAUNCH.isEnabled() || COPY.isEnabled() || REPEAT.isEnabled();
    }

    static boolean wantsRepeats() {
        return REPEAT.isEnabled();
    }

    void commit(Span.Launch launch) {
        Profile profile = launch.profile();
        launchEvent.kernel = launch.kernel();
        launchEvent.caller = launch.caller();
        launchEvent.device = profile.device().getName();
        launchEvent.items = launch.items();
        launchEvent.passes = launch.passes();
        launchEvent.translateTime = profile.translateNanos();
        launchEvent.buildTime = profile.buildNanos();
        launchEvent.uploadTime = profile.uploadNanos();
        launchEvent.kernelTime = profile.kernelNanos();
        launchEvent.downloadTime = profile.downloadNanos();
        launchEvent.uploadedBytes = profile.transfers().uploadedBytes();
        launchEvent.downloadedBytes = profile.transfers().downloadedBytes();
        launchEvent.commit();
    }

    void commit(Span.Copy copy) {
        copyEvent.caller = copy.origin().caller();
        copyEvent.uploadedBytes = copy.transfers().uploadedBytes();
        copyEvent.downloadedBytes = copy.transfers().downloadedBytes();
        copyEvent.commit();
    }

    void commit(Repeat repeat) {
        RepeatEvent event = new RepeatEvent();
        event.array = repeat.description();
        event.caller = repeat.caller();
        event.uploadedBytes = repeat.bytes();
        event.commit();
    }
}
