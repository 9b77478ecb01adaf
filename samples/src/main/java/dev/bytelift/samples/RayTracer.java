package dev.bytelift.samples;

import dev.bytelift.Kernel;
import dev.bytelift.Parallel;
import dev.bytelift.Range;
import java.io.IOException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Records and an interface on the device. Each pass sends one more ray through each pixel, to smooth the edges. */
public final class RayTracer extends Kernel {
    private record Ray(Vec3 origin, Vec3 direction) {
    }

    private interface Shape {
        /** Not positive, or NaN, for a miss. */
        float distance(Ray ray);

        Vec3 normal(Vec3 point);

        Vec3 colour(Vec3 point);
    }

    private record Sphere(Vec3 centre, float radius, Vec3 paint) implements Shape {
        @Override
        public float distance(Ray ray) {
            Vec3 offset = centre.minus(ray.origin());
            float along = offset.dot(ray.direction());
            return along - (float) Math.sqrt(along * along - offset.dot(offset) + radius * radius);
        }

        @Override
        public Vec3 normal(Vec3 point) {
            return point.minus(centre).unit();
        }

        @Override
        public Vec3 colour(Vec3 point) {
            return paint;
        }
    }

    private record Floor() implements Shape {
        @Override
        public float distance(Ray ray) {
            return -ray.origin().y() / ray.direction().y();
        }

        @Override
        public Vec3 normal(Vec3 point) {
            return new Vec3(0, 1, 0);
        }

        @Override
        public Vec3 colour(Vec3 point) {
            return new Vec3(1, 1, 1).times((Math.round(point.x()) + Math.round(point.z())) % 2 == 0 ? 0.9f : 0.35f);
        }
    }

    private record Hit(Shape shape, float distance) {
    }

    private static final int RAYS_ACROSS = 4;
    private static final int PASSES = RAYS_ACROSS * RAYS_ACROSS;
    private static final float SHINE = 0.3f;
    private static final Vec3 SUN = new Vec3(-2, 3, -2).unit();

    private final Shape[] scene = Stream.concat(Stream.of(new Floor()), IntStream.range(0, 7).mapToObj(i -> {
        float radius = 0.95f - 0.15f * Math.abs(i - 3);
        return new Sphere(new Vec3(1.45f * (i - 3), radius, 7 + i % 2 * 1.4f), radius,
                new Vec3(1 - i / 6f, 0.75f - Math.abs(i - 3) / 5f, i / 6f));
    })).toArray(Shape[]::new);
    private final int width;
    private final float[] light;

    private RayTracer(int width, int height) {
        this.width = width;
        light = new float[3 * width * height];
    }

    private Hit nearest(Ray ray) {
        Hit nearest = null;
        for (Shape shape : scene) {
            float distance = shape.distance(ray);
            if (distance > 1e-3f && distance < (nearest == null ? 200 : nearest.distance())) {
                nearest = new Hit(shape, distance);
            }
        }
        return nearest;
    }

    private Vec3 trace(Ray first) {
        Ray ray = first;
        Vec3 sum = new Vec3(0, 0, 0);
        for (float weight = 1; weight > 0.02f; weight *= SHINE) {
            Hit hit = nearest(ray);
            if (hit == null) {
                return sum.plus(new Vec3(0.8f - ray.direction().y(), 0.9f - ray.direction().y() / 2, 1).times(weight));
            }
            Vec3 point = ray.origin().plus(ray.direction().times(hit.distance()));
            Vec3 normal = hit.shape().normal(point);
            float sunlight = nearest(new Ray(point, SUN)) == null ? Math.max(normal.dot(SUN), 0) : 0;
            sum = sum.plus(hit.shape().colour(point).times(weight * (0.2f + 0.7f * sunlight)));
            ray = new Ray(point, ray.direction().minus(normal.times(2 * normal.dot(ray.direction()))));
        }
        return sum;
    }

    @Override
    public void run() {
        float x = getGlobalId(0) + (float) (getPassId() % RAYS_ACROSS) / RAYS_ACROSS;
        float y = getGlobalId(1) + (float) (getPassId() / RAYS_ACROSS) / RAYS_ACROSS;
        Vec3 direction = new Vec3(x / width - 0.5f, 0.01f - y / width, 0.95f).unit();
        Vec3 colour = trace(new Ray(new Vec3(0, 2.4f, -3), direction));
        int at = 3 * (getGlobalId(1) * width + getGlobalId(0));
        light[at] += colour.x() / PASSES;
        light[at + 1] += colour.y() / PASSES;
        light[at + 2] += colour.z() / PASSES;
    }

    public static void main(String[] words) throws IOException {
        Arguments arguments = Arguments.parse(words, 1500, 16_384, "raytracer.png");
        Picture picture = new Picture(arguments.size(), (arguments.size() + 2) / 3);
        RayTracer tracer = new RayTracer(picture.width(), picture.height());
        Progress.execute(tracer, Range.create2D(picture.width(), picture.height()), PASSES);
        Parallel.forEach(picture.width(), picture.height(), (x, y) -> {
            int at = 3 * (y * picture.width() + x);
            picture.set(x, y, tracer.light[at], tracer.light[at + 1], tracer.light[at + 2]);
        });
        picture.write(arguments.file());
    }
}
