package com.aparapi;

/** One step of a launch on a device, with its times in nanoseconds. */
public class ProfileInfo {
    private final String label;
    private final TYPE type;
    private final long start;
    private final long end;
    private final long submit;
    private final long queued;

    /** A read from the device, an execution, or a write to it. */
    public enum TYPE { R, X, W }

    public ProfileInfo(String label, int type, long start, long end, long submit, long queued) {
        this.label = label;
        this.type = TYPE.values()[type];
        this.start = start;
        this.end = end;
        this.submit = submit;
        this.queued = queued;
    }

    public long getStart() {
        return start;
    }

    public long getEnd() {
        return end;
    }

    public long getSubmit() {
        return submit;
    }

    public long getQueued() {
        return queued;
    }

    public String getLabel() {
        return label;
    }

    public TYPE getType() {
        return type;
    }

    @Override
    public String toString() {
        return "ProfileInfo[" + type + " '" + label + "' start=" + start + ", end=" + end + ", submit=" + submit
                + ", queued=" + queued + ", duration=" + (end - start) + "]";
    }
}
