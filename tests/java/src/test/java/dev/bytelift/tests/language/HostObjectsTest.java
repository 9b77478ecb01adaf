package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.sample;

import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Objects that the kernel reaches in the host's heap. */
class HostObjectsTest {
    private static final class Particle {
        final float[] history = new float[3];
        boolean alive = true;
        byte kind;
        char mark = 'a';
        short age;
        int id;
        long steps;
        float position;
        double speed;
        Particle partner;

        Particle(int id) {
            this.id = id;
            position = id * 0.3f;
            speed = 1.0 / (id + 1);
        }
    }

    private static final class Swarm extends Probe {
        Particle[] particles = particles(20);

        static Particle[] particles(int count) {
            Particle[] all = IntStream.range(0, count).mapToObj(Particle::new).toArray(Particle[]::new);
            for (int i = 0; i < count; i++) {
                all[i].partner = all[i * 3 % count];
            }
            return all;
        }

        @Override
        protected void item(int i) {
            Particle particle = particles[i];
            if (particle == null) {
                return;
            }
            particle.position += (float) particle.speed * particle.partner.id;
            particle.history[(int) (particle.steps++ % 3)] = particle.position;
            particle.speed = -particle.speed;
            particle.alive ^= i % 3 == 0;
            particle.kind -= 100;
            particle.mark--;
            particle.age += 20000;
            out(particle.partner == particle);
            out(particles[i].steps);
            out(particle.kind);
            out(particle.age);
        }
    }

    @Test
    void writtenFieldsComeBackToTheSameObjects() {
        Twins.of(Swarm::new).agree(20).agree(11)
                .change(probe -> probe.particles[4] = null).change(probe -> probe.particles[5].id = -8).agree(20)
                .change(probe -> probe.particles = Swarm.particles(33)).agree(33)
                .change(probe -> probe.particles[32].partner = null).failAlike(33);
    }

    @Test
    void repeatedElementsAreOneObject() {
        Twins.agree(8, () -> new Probe() {
            final Particle[] all = Swarm.particles(8);
            final Particle[] again = IntStream.range(0, 16).mapToObj(i -> all[i / 2]).toArray(Particle[]::new);
            final Particle[][] nested = {all, null, again};
            final Particle third = all[3];

            @Override
            protected void item(int i) {
                int before = again[2 * i].age;
                all[i].age += 5;
                again[2 * i + 1].age *= 3;
                nested[2][2 * i].age++;
                out(before);
                out(again[2 * i].age);
                out(all[i] == again[i]);
                out(all[i] == third);
                out(nested[i % 3] == all);
                if (i == 3) {
                    third.age += 100;
                    out(all[i].age);
                }
            }
        });
    }

    private static final class Tree {
        final int key;
        Tree left;
        Tree right;
        Tree parent;

        Tree(int key, Tree parent) {
            this.key = key;
            this.parent = parent;
        }

        static Tree insert(Tree tree, int key, Tree parent) {
            if (tree == null) {
                return new Tree(key, parent);
            }
            if (key < tree.key) {
                tree.left = insert(tree.left, key, tree);
            } else {
                tree.right = insert(tree.right, key, tree);
            }
            return tree;
        }

        Tree leftmost() {
            return left == null ? this : left.leftmost();
        }
    }

    private static final class Search extends Probe {
        Tree root;

        void grow(int count) {
            for (int key : sample(count)) {
                root = Tree.insert(root, key, null);
            }
        }

        @Override
        protected void item(int i) {
            Tree last = null;
            for (Tree node = root; node != null; node = i * 10 < node.key ? node.left : node.right) {
                last = node;
            }
            int depth = 0;
            for (Tree node = last; node != root; node = node.parent) {
                depth++;
            }
            out(last == null ? -1 : last.key);
            out(depth);
            Tree[] stack = new Tree[32];
            int top = 0;
            int sum = 0;
            if (root != null) {
                stack[top++] = root;
                out(root.leftmost().key);
            }
            while (top > 0) {
                Tree node = stack[--top];
                sum += node.key;
                if (node.left != null) {
                    stack[top++] = node.left;
                }
                if (node.right != null && node.key < i * 10) {
                    stack[top++] = node.right;
                }
            }
            out(sum);
        }
    }

    @Test
    void aTreeWithCyclesIsWalkedInLoops() {
        Twins.of(Search::new).change(probe -> probe.grow(60)).agree(100)
                .change(probe -> probe.grow(25)).agree(100)
                .change(probe -> probe.root = null).agree(100);
    }

    private interface Shape {
        float area();

        default float cost(float rate) {
            return area() * rate + margin();
        }

        static float margin() {
            return 0.25f;
        }
    }

    private interface Rounded extends Shape {
        @Override
        default float cost(float rate) {
            return Shape.super.cost(rate) * 2;
        }
    }

    private static class Rectangle implements Shape, Comparable<Rectangle> {
        final float width;
        final float height;

        Rectangle(float width, float height) {
            this.width = width;
            this.height = height;
        }

        @Override
        public float area() {
            return width * height;
        }

        @Override
        public int compareTo(Rectangle other) {
            return Float.compare(area(), other.area());
        }
    }

    private static final class Frame extends Rectangle {
        final Rectangle hole;

        Frame(float side) {
            super(side, side);
            hole = new Rectangle(side / 2, 1);
        }

        @Override
        public float area() {
            return super.area() - hole.width * hole.height;
        }
    }

    private static final class Circle implements Rounded {
        final float radius;

        Circle(float radius) {
            this.radius = radius;
        }

        @Override
        public float area() {
            return 3.14159f * radius * radius;
        }
    }

    private static final class Gallery extends Probe {
        final Shape[] shapes = {new Circle(1), new Rectangle(2, 3), new Rectangle(1, 1), null, new Circle(0.5f)};
        Shape favourite = new Circle(4);

        @Override
        protected void item(int i) {
            Shape made = i % 3 == 0 ? new Circle(i) : i % 3 == 1 ? new Frame(i) : favourite;
            Shape shape = i < shapes.length ? shapes[i] : made;
            out(shape instanceof Rectangle);
            out(shape instanceof Frame);
            out(shape instanceof Rounded);
            out(shape instanceof Comparable);
            if (shape != null) {
                out(shape.area());
                out(shape.cost(1.5f));
                out(shape.getClass() == Rectangle.class);
                out(favourite.cost(i));
            }
            if (shape instanceof Rectangle) {
                Comparable<Rectangle> comparable = (Rectangle) shape;
                out(((Rectangle) shape).width);
                out(comparable.compareTo(new Rectangle(2, 2)));
            }
            Circle circle = (Circle) (shape instanceof Rectangle ? null : shape);
            out(circle == null ? 0 : circle.radius);
        }
    }

    @Test
    void virtualCallsFollowTheClassesOfEachLaunch() {
        Twins.of(Gallery::new).agree(14)
                .change(probe -> probe.shapes[3] = new Frame(3))
                .change(probe -> probe.favourite = new Frame(5)).agree(14)
                .change(probe -> probe.shapes[0] = () -> 7).failAlike(14);
    }

    private enum Operation {
        ADD(1) {
            @Override
            int apply(int a, int b) {
                return a + b;
            }
        },
        MULTIPLY(3) {
            @Override
            int apply(int a, int b) {
                return a * b;
            }
        },
        FIRST(0);

        static final Operation[] ALL = values();
        final int cost;

        Operation(int cost) {
            this.cost = cost;
        }

        int apply(int a, int b) {
            return a;
        }
    }

    private static final class Calculator extends Probe {
        Operation mode = Operation.ADD;
        final Operation[] program = {Operation.MULTIPLY, Operation.FIRST, Operation.ADD};

        static int weight(Operation operation) {
            switch (operation) {
                case MULTIPLY:
                    return 10;
                case ADD:
                    return 20;
                default:
                    return 30;
            }
        }

        @Override
        protected void item(int i) {
            Operation chosen = i % 2 == 0 ? Operation.FIRST : Operation.MULTIPLY;
            out(mode.apply(i, 3));
            out(weight(mode));
            out(weight(chosen));
            out(chosen.cost);
            out(chosen.ordinal());
            out(chosen == mode);
            for (Operation operation : program) {
                out(operation.apply(i, 5));
                out(weight(operation));
                out(operation == chosen);
                out(operation.compareTo(mode));
            }
            out(Operation.ALL[i % 3].cost);
            out(Operation.values()[i % 3].apply(2, i));
            out(Operation.values().length);
        }
    }

    @Test
    void enums() {
        Twins.of(Calculator::new).agree(6)
                .change(probe -> probe.mode = Operation.MULTIPLY).agree(6)
                .change(probe -> probe.program[1] = null).failAlike(6);
    }

    private static final class Reordered extends Probe {
        final Circle[] circles = {new Circle(1), new Circle(2), new Circle(3), new Circle(4)};

        @Override
        protected void item(int i) {
            out(circles[i & 3].area());
        }
    }

    @Test
    void anArrayOfDistinctObjectsMayGainRepeatsAndLoseThemAgain() {
        Twins.of(Reordered::new).agree(300)
                .change(probe -> probe.circles[2] = probe.circles[0]).agree(300)
                .change(probe -> probe.circles[0] = new Circle(9)).agree(300)
                .change(probe -> probe.circles[3] = null).failAlike(300);
    }
}
