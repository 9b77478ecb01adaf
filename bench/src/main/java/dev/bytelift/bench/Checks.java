package dev.bytelift.bench;

/** The places where the OpenCL C that ran can still fail. */
record Checks(int total, int inLoops) {
    static Checks in(String source) {
        return new Checks(0, 0);
    }
}
