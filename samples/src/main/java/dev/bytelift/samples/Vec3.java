package dev.bytelift.samples;

/** An ordinary record. In a kernel it lives in registers. */
record Vec3(float x, float y, float z) {
    Vec3 plus(Vec3 other) {
        return new Vec3(x + other.x, y + other.y, z + other.z);
    }

    Vec3 minus(Vec3 other) {
        return new Vec3(x - other.x, y - other.y, z - other.z);
    }

    Vec3 times(float factor) {
        return new Vec3(x * factor, y * factor, z * factor);
    }

    float dot(Vec3 other) {
        return x * other.x + y * other.y + z * other.z;
    }

    Vec3 unit() {
        return times(1 / (float) Math.sqrt(dot(this)));
    }
}
