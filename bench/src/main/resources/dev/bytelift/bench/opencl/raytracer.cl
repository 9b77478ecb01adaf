// The scene is SPHERES centres with their radii, then the direction of the sun with the height of the floor.
typedef struct {
    real x, y, z;
} triple;

#define INLINE static inline __attribute__((always_inline))

INLINE triple plus(triple a, triple b) { return (triple){a.x + b.x, a.y + b.y, a.z + b.z}; }
INLINE triple minus(triple a, triple b) { return (triple){a.x - b.x, a.y - b.y, a.z - b.z}; }
INLINE triple times(triple a, real factor) { return (triple){a.x * factor, a.y * factor, a.z * factor}; }
INLINE triple spread(float4 a) { return (triple){(real) a.x, (real) a.y, (real) a.z}; }
INLINE real inner(triple a, triple b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
INLINE triple unit(triple a) { return times(a, 1 / sqrt(inner(a, a))); }

INLINE triple either(whole first, triple a, triple b) {
    return (triple){first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z};
}

INLINE whole rounded(real x) { return to_whole(floor(x)) + (x - floor(x) >= 0.5f ? (whole) 1 : (whole) 0); }

#define FAR 100.0f

typedef struct {
    real distance;
    triple centre;
    whole is_floor;
} hit;

INLINE hit nearest(constant float4* scene, triple origin, triple direction) {
    hit found = {(real) FAR, origin, (whole) 0};
    for (int i = 0; i < SPHERES; i++) {
        const triple offset = minus(spread(scene[i]), origin);
        const real along = inner(offset, direction);
        const real squared = along * along - inner(offset, offset) + scene[i].w * scene[i].w;
        if (ANY(squared >= 0)) {
            const real distance = along - sqrt(squared);
            const whole closer = (squared >= 0) & (distance > 1e-3f) & (distance < found.distance);
            found.distance = closer ? distance : found.distance;
            found.centre = either(closer, spread(scene[i]), found.centre);
        }
    }
    const real distance = (scene[SPHERES].w - origin.y) / direction.y;
    found.is_floor = (distance > 1e-3f) & (distance < found.distance);
    found.distance = found.is_floor ? distance : found.distance;
    return found;
}

kernel void raytracer(constant float4* scene, global real* restrict image) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const triple sun = spread(scene[SPHERES]);
    const triple up = spread((float4)(0, 1, 0, 0));
    triple origin = up;
    triple direction = unit((triple){to_real(x * CASES + CASE_NUMBERS) / SIDE - 0.5f, (real) (0.3f - (float) y / SIDE),
                                     (real) 1});
    real light = 0;
    float weight = 1;
    whole going = light == 0;
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        const hit found = nearest(scene, origin, direction);
        light = going & (found.distance == FAR) ? light + weight * 0.5f : light;
        going &= found.distance < FAR;
        if (!ANY(going)) {
            break;
        }
        origin = plus(origin, times(direction, found.distance));
        const triple normal = either(found.is_floor, up, unit(minus(origin, found.centre)));
        const real square = ((rounded(origin.x) + rounded(origin.z)) & 1) == 0 ? (real) 0.9f : (real) 0.2f;
        const real brightness = found.is_floor ? square : (real) 0.8f;
        const whole lit = going & (nearest(scene, origin, sun).distance == FAR);
        light = lit ? light + weight * brightness * fmax(inner(normal, sun), 0.0f) : light;
        direction = minus(direction, times(normal, 2 * inner(normal, direction)));
        weight *= 0.3f;
    }
    image[y * (SIDE / CASES) + x] = light;
}
