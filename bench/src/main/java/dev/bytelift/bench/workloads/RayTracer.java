package dev.bytelift.bench.workloads;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.bench.opencl.Launch;
import dev.bytelift.bench.opencl.Program;
import dev.bytelift.bench.opencl.Rig;
import dev.bytelift.bench.opencl.SharedArray;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Spheres and a floor behind an interface, with shadows and reflections. */
final class RayTracer extends FloatWorkload {
    private record Ray(Vec3 origin, Vec3 direction) {
        Vec3 at(float distance) {
            return origin.plus(direction.times(distance));
        }
    }

    private interface Shape {
        /** Not positive, or NaN, for a miss. */
        float distance(Ray ray);

        Vec3 normal(Vec3 point);

        default float brightness(Vec3 point) {
            return 0.8f;
        }
    }

    private record Sphere(Vec3 centre, float radius) implements Shape {
        @Override
        public float distance(Ray ray) {
            Vec3 offset = centre.minus(ray.origin());
            float along = offset.dot(ray.direction());
            float squared = along * along - offset.dot(offset) + radius * radius;
            return squared < 0 ? -1 : along - (float) Math.sqrt(squared);
        }

        @Override
        public Vec3 normal(Vec3 point) {
            return point.minus(centre).unit();
        }
    }

    private record Floor(float height) implements Shape {
        @Override
        public float distance(Ray ray) {
            return (height - ray.origin().y()) / ray.direction().y();
        }

        @Override
        public Vec3 normal(Vec3 point) {
            return new Vec3(0, 1, 0);
        }

        @Override
        public float brightness(Vec3 point) {
            return (Math.round(point.x()) + Math.round(point.z())) % 2 == 0 ? 0.9f : 0.2f;
        }
    }

    private record Hit(Shape shape, float distance) {
    }

    private static final int SHAPES = 17;
    private static final int BOUNCES = 3;
    private static final Vec3 SUN = new Vec3(1, 2, -1).unit();

    private final int side;
    private final Shape[] scene = new Shape[SHAPES];

    RayTracer(int side) {
        super(side * side);
        this.side = side;
        Arrays.setAll(scene, i -> i == SHAPES - 1 ? new Floor(-1)
                : new Sphere(new Vec3(i % 4 * 1.5f - 2.25f, i % 3 * 0.4f - 0.4f, 4 + i / 4 * 1.5f), 0.55f));
    }

    @Override
    public String describe() {
        return String.format("%d x %d, %d shapes", side, side, SHAPES);
    }

    @Override
    public long stepsPerOutput() {
        return 20L * SHAPES;
    }

    @Override
    public double chaoticShare() {
        return 0.01;
    }

    private Hit nearest(Ray ray) {
        Hit nearest = null;
        for (Shape shape : scene) {
            float distance = shape.distance(ray);
            if (distance > 1e-3f && distance < (nearest == null ? 100 : nearest.distance())) {
                nearest = new Hit(shape, distance);
            }
        }
        return nearest;
    }

    private float shade(int x, int y) {
        Ray ray = new Ray(new Vec3(0, 1, 0), new Vec3((float) x / side - 0.5f, 0.3f - (float) y / side, 1).unit());
        float light = 0;
        float weight = 1;
        for (int bounce = 0; bounce < BOUNCES; bounce++) {
            Hit hit = nearest(ray);
            if (hit == null) {
                return light + weight * 0.5f;
            }
            Vec3 point = ray.at(hit.distance());
            Vec3 normal = hit.shape().normal(point);
            if (nearest(new Ray(point, SUN)) == null) {
                light += weight * hit.shape().brightness(point) * Math.max(normal.dot(SUN), 0);
            }
            ray = new Ray(point, ray.direction().minus(normal.times(2 * normal.dot(ray.direction()))));
            weight *= 0.3f;
        }
        return light;
    }

    @Override
    public double expected(int i) {
        return shade(i % side, i / side);
    }

    @Override
    public Trial<Kernel> bytelift() {
        return launch(new Kernel() {
            @Override
            public void run() {
                int x = getGlobalId(0);
                int y = getGlobalId(1);
                results[y * side + x] = shade(x, y);
            }
        }, Range.create2D(side, side));
    }

    @Override
    public Optional<Trial<Launch>> opencl(Rig rig) {
        float[] packed = new float[4 * SHAPES];
        for (int i = 0; i < SHAPES; i++) {
            Vec3 vector = scene[i] instanceof Sphere sphere ? sphere.centre() : SUN;
            float length = scene[i] instanceof Sphere sphere ? sphere.radius() : ((Floor) scene[i]).height();
            System.arraycopy(new float[] {vector.x(), vector.y(), vector.z(), length}, 0, packed, 4 * i, 4);
        }
        SharedArray image = rig.share(results);
        Program program = rig.build("raytracer.cl", "SIDE=" + side, "SPHERES=" + (SHAPES - 1), "BOUNCES=" + BOUNCES);
        return sliced(program.sheet("raytracer", side / (rig.isGpu() ? 1 : rig.lanes()), side, 16, 8,
                rig.share(packed).upload(), image), 4, List.of(), image);
    }
}
