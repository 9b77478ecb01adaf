package dev.bytelift.tests.random;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** The classes and methods that random programs use. */
public final class Things {
    public static final int[] PRIMES = {2, 3, 5, 7, 11, 13, 17, 19};
    public static final IntBinaryOperator BLEND = (a, b) -> a * 3 - b;
    public static final List<Integer> FIXED = List.of(4, -900, 1 << 20, 127);
    public static final List<Integer> NUMBERS = new ArrayList<>(FIXED);
    public static final Shape[] SHAPES = {new Circle(3), new Square(-4), null, Colour.GREEN, new Circle(1 << 17)};
    public static final Animal[] ANIMALS = {new Animal(2), new Bird(5), new Bird(-1), new Animal(90)};

    private Things() {
    }

    public static final class Cell implements Cloneable {
        public int value;

        public Cell(int value) {
            this.value = value;
        }

        @Override
        public Cell clone() {
            try {
                return (Cell) super.clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    public record Vec(float x, int y) {
        public Vec plus(Vec other) {
            return new Vec(x + other.x, y + other.y);
        }
    }

    public record Pair<A, B>(A first, B second) {
    }

    public sealed interface Shape permits Circle, Square, Colour {
        int area();

        default int twice() {
            return 2 * area();
        }
    }

    public record Circle(int radius) implements Shape {
        @Override
        public int area() {
            return 3 * radius * radius;
        }
    }

    public record Square(int side) implements Shape {
        @Override
        public int area() {
            return side * side;
        }

        @Override
        public int twice() {
            return -side;
        }
    }

    public enum Colour implements Shape {
        RED, GREEN, BLUE;

        @Override
        public int area() {
            return ordinal();
        }
    }

    public static class Animal {
        protected final int legs;

        public Animal(int legs) {
            this.legs = legs;
        }

        public int speed(int effort) {
            return legs * effort;
        }
    }

    public static final class Bird extends Animal {
        public Bird(int legs) {
            super(legs);
        }

        @Override
        public int speed(int effort) {
            return super.speed(effort + 1) ^ 40;
        }
    }

    public record Tree(int key, Tree left, Tree right) {
        public static Tree of(int low, int high) {
            int middle = low + high >> 1;
            return low > high ? null : new Tree(middle, of(low, middle - 1), of(middle + 1, high));
        }

        public int depthOf(int wanted, int depth) {
            Tree next = wanted < key ? left : right;
            return wanted == key || next == null ? depth : next.depthOf(wanted, depth + 1);
        }
    }

    public static final class Link {
        public int value;
        public Link next;

        public Link(int value, Link next) {
            this.value = value;
            this.next = next;
        }

        public static int digest(Link first) {
            int digest = 0;
            for (Link link = first; link != null; link = link.next) {
                digest = digest * 31 + link.value;
            }
            return digest;
        }
    }

    public static final class Trouble extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Trouble(int code, float level) {
            super("trouble " + code + " at " + level);
        }
    }

    /** Fails to close if its code is a multiple of 4. */
    public record Resource(int code) implements AutoCloseable {
        @Override
        public void close() {
            if ((code & 3) == 0) {
                throw new Trouble(code, 0);
            }
        }
    }

    /** Expanded, it is tens of thousands of operations. */
    public static int sprawl(int[] data, int key) {
        return branch(data, key) + branch(data, key + 1) + branch(data, key * 3) + branch(data, key * 5)
                + branch(data, key * 7) + branch(data, key * 9) + branch(data, key * 11) + branch(data, ~key);
    }

    private static int branch(int[] data, int key) {
        return twig(data, key ^ 8) + twig(data, key + 2) + twig(data, key * 13) + twig(data, key * 15)
                + twig(data, key * 17) + twig(data, key * 19) + twig(data, key * 21) + twig(data, key >> 1);
    }

    private static int twig(int[] data, int key) {
        return leaf(data, key ^ 4) + leaf(data, key + 4) + leaf(data, key * 23) + leaf(data, key * 25)
                + leaf(data, key * 27) + leaf(data, key * 29) + leaf(data, key * 31) + leaf(data, key >> 2);
    }

    private static int leaf(int[] data, int key) {
        int mixed = data[key & 63] * key + data[key >> 3 & 63] ^ data[key >> 6 & 63] - data[key * 33 & 63];
        mixed += data[mixed & 63] * key + data[mixed >> 3 & 63] ^ data[mixed >> 6 & 63] - data[mixed * 35 & 63];
        return mixed + data[mixed & 63] * key + data[mixed >> 3 & 63] ^ data[mixed >> 6 & 63] - data[mixed * 37 & 63];
    }

    public static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    public static Vec spiral(Vec from, int turns, long salt) {
        return turns <= 0 ? from : spiral(from, turns - 1, salt * 3).plus(unwind(from.y() + (int) salt, turns - 2));
    }

    private static Vec unwind(int y, int turns) {
        return spiral(new Vec(0.5f, y), turns, -y);
    }

    /** Throws a Trouble if it gets to {@code avoided}. */
    public static void visit(Tree tree, int low, int avoided, Cell sum) {
        if (tree != null && tree.key() >= low) {
            visit(tree.left(), low, avoided, sum);
            if (tree.key() == avoided) {
                throw new Trouble(avoided, low);
            }
            sum.value = sum.value * 3 + tree.key();
            visit(tree.right(), low, avoided, sum);
        }
    }

    public static int gcd(int a, int b) {
        return b == 0 ? a : gcd(b, a % b);
    }

    public static int power(int base, int exponent) {
        return exponent == 0 ? 1 : base * power(base, exponent - 1);
    }

    public static int sum(int... values) {
        int sum = 0;
        for (int value : values) {
            sum = sum * 3 + value;
        }
        return sum;
    }

    /** Large enough to stay a function of its own. */
    public static int scramble(int value) {
        int bits = value;
        for (int round = 0; round < (value & 3); round++) {
            bits = (bits ^ bits >>> 16) * 0x45d9f3b + round;
            bits = bits < 0 ? bits / 3 ^ bits << 7 : bits % 1001 - (bits >> 3);
        }
        return (bits ^ bits >>> 15) * 0x2c1b3c6d ^ Integer.rotateLeft(bits, 5) + (value | 9);
    }
}
