package dev.bytelift.tests.libraries;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Preconditions;
import com.google.common.collect.ComparisonChain;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Range;
import com.google.common.hash.Hashing;
import com.google.common.math.DoubleMath;
import com.google.common.math.IntMath;
import com.google.common.math.LongMath;
import com.google.common.math.StatsAccumulator;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.common.primitives.UnsignedLongs;
import java.awt.Color;
import java.awt.geom.AffineTransform;
import java.awt.geom.Line2D;
import java.awt.geom.Point2D;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.commons.codec.binary.Base64;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.codec.digest.MurmurHash2;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.commons.codec.digest.PureJavaCrc32;
import org.apache.commons.codec.digest.PureJavaCrc32C;
import org.apache.commons.codec.digest.XXHash32;
import org.apache.commons.math3.analysis.interpolation.SplineInterpolator;
import org.apache.commons.math3.analysis.polynomials.PolynomialFunction;
import org.apache.commons.math3.analysis.polynomials.PolynomialSplineFunction;
import org.apache.commons.math3.analysis.solvers.BrentSolver;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.distribution.PoissonDistribution;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.fraction.Fraction;
import org.apache.commons.math3.geometry.euclidean.threed.Rotation;
import org.apache.commons.math3.geometry.euclidean.threed.RotationConvention;
import org.apache.commons.math3.geometry.euclidean.threed.Vector3D;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.ml.distance.EuclideanDistance;
import org.apache.commons.math3.primes.Primes;
import org.apache.commons.math3.special.Erf;
import org.apache.commons.math3.special.Gamma;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.regression.SimpleRegression;
import org.apache.commons.math3.util.ArithmeticUtils;
import org.apache.commons.math3.util.CombinatoricsUtils;
import org.apache.commons.math3.util.FastMath;
import org.apache.commons.math3.util.Precision;
import org.ejml.data.DMatrix3;
import org.ejml.data.DMatrix3x3;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.fixed.CommonOps_DDF3;
import org.ejml.dense.fixed.NormOps_DDF3;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.NormOps_DDRM;
import org.joml.FrustumIntersection;
import org.joml.Intersectionf;
import org.joml.Matrix3f;
import org.joml.Matrix4f;
import org.joml.Quaternionf;
import org.joml.SimplexNoise;
import org.joml.Vector2f;
import org.joml.Vector3d;
import org.joml.Vector3f;
import org.joml.Vector4f;

/** A hundred everyday calls into libraries, chosen by a model before any of them was tried. */
final class Calls {
    private final Map<String, IntToDoubleFunction> calls = new LinkedHashMap<>();
    private final double[] doubles = new Random(1).doubles(256, -2, 2).toArray();
    private final int[] ints = new Random(2).ints(256, 0, 1000).toArray();
    private final byte[] bytes = new byte[256];
    private final String[] words = {"apple", "Banana", "cherry.com", "", "12345", "date palm", "élan", "APPLE"};

    private Calls() {
        new Random(3).nextBytes(bytes);
        commonsMath();
        guava();
        codec();
        joml();
        ejml();
        jdk();
    }

    static Map<String, IntToDoubleFunction> all() {
        return new Calls().calls;
    }

    private void add(String name, IntToDoubleFunction call) {
        calls.put(name, call);
    }

    private void commonsMath() {
        NormalDistribution normal = new NormalDistribution(1, 2);
        PoissonDistribution poisson = new PoissonDistribution(7);
        BinomialDistribution binomial = new BinomialDistribution(70, 0.3);
        TDistribution student = new TDistribution(5);
        PolynomialFunction polynomial = new PolynomialFunction(new double[] {1, -2, 0.5, 3});
        PolynomialSplineFunction spline = new SplineInterpolator()
                .interpolate(new double[] {-3, -1, 0, 2, 3}, new double[] {1, 4, 2, 8, 5});
        Rotation rotation = new Rotation(Vector3D.PLUS_K, 0.7, RotationConvention.VECTOR_OPERATOR);
        RealMatrix matrix = new Array2DRowRealMatrix(new double[][] {{1, 2, 3}, {4, 5, 6}, {7, 8, 10}});
        double[][] points = {{1, 2, 3}, {0, -1, 5}, {2, 2, 2}, {9, 0, 1}};
        add("FastMath.exp", i -> FastMath.exp(doubles[i] * 10));
        add("FastMath.log", i -> FastMath.log(3 + doubles[i]));
        add("FastMath.pow", i -> FastMath.pow(3 + doubles[i], doubles[i + 1]));
        add("FastMath.sin", i -> FastMath.sin(doubles[i] * 10));
        add("FastMath.atan2", i -> FastMath.atan2(doubles[i], doubles[i + 1]));
        add("FastMath.tanh", i -> FastMath.tanh(doubles[i]));
        add("Gamma.gamma", i -> Gamma.gamma(3 + doubles[i]));
        add("Gamma.logGamma", i -> Gamma.logGamma(3 + doubles[i]));
        add("Gamma.digamma", i -> Gamma.digamma(3 + doubles[i]));
        add("Erf.erf", i -> Erf.erf(doubles[i]));
        add("NormalDistribution.density", i -> normal.density(doubles[i]));
        add("NormalDistribution.cumulativeProbability", i -> normal.cumulativeProbability(doubles[i]));
        add("NormalDistribution.inverseCumulativeProbability", i -> normal.inverseCumulativeProbability((i + 1) / 70.));
        add("PoissonDistribution.probability", i -> poisson.probability(i % 20));
        add("BinomialDistribution.probability", binomial::probability);
        add("TDistribution.cumulativeProbability", i -> student.cumulativeProbability(doubles[i]));
        add("Complex.multiply", i -> new Complex(doubles[i], 1).multiply(new Complex(2, doubles[i + 1])).abs());
        add("PolynomialFunction.value", i -> polynomial.value(doubles[i]));
        add("PolynomialSplineFunction.value", i -> spline.value(doubles[i]));
        add("Vector3D.crossProduct", i -> new Vector3D(doubles[i], 1, 2).crossProduct(Vector3D.PLUS_J).getNorm());
        add("Rotation.applyTo", i -> rotation.applyTo(new Vector3D(doubles[i], 1, 2)).getX());
        add("RealMatrix.operate", i -> matrix.operate(new double[] {doubles[i], 1, 2})[i % 3]);
        add("EuclideanDistance.compute", i -> new EuclideanDistance().compute(points[i % 4], points[i / 4 % 4]));
        add("StatUtils.variance", i -> StatUtils.sum(doubles, i, 16) + Math.sqrt(StatUtils.variance(doubles, i, 16)));
        add("ArithmeticUtils.gcd", i -> ArithmeticUtils.gcd(ints[i], ints[i + 1]));
        add("CombinatoricsUtils.binomialCoefficient", i -> CombinatoricsUtils.binomialCoefficient(20 + i % 9, i % 11));
        add("Primes.isPrime", i -> Primes.isPrime(ints[i] * 1009 + 1) ? 1 : 0);
        add("Precision.round", i -> Precision.round(doubles[i], 2));
        add("Fraction.add", i -> new Fraction(i, 12).add(new Fraction(1, 1 + i)).doubleValue());
        add("BrentSolver.solve", i -> new BrentSolver().solve(100, x -> x * x - 1 - i, 0, 10));
        add("SimpleRegression.getSlope", i -> {
            SimpleRegression regression = new SimpleRegression();
            for (int k = 0; k < 8; k++) {
                regression.addData(k, doubles[i + k]);
            }
            return regression.getSlope();
        });
    }

    private void guava() {
        ImmutableList<Integer> list = ImmutableList.of(3, 1, 4, 1, 5, 9);
        ImmutableMap<String, Integer> map = ImmutableMap.of("apple", 1, "Banana", 2, "12345", 3);
        ImmutableSet<Integer> set = ImmutableSet.of(1, 2, 3, 5, 8, 13, 21);
        Range<Integer> range = Range.closedOpen(100, 500);
        add("Preconditions.checkArgument", i -> {
            Preconditions.checkArgument(ints[i] < 1000, "bad value %s at %s", ints[i], i);
            return ints[Preconditions.checkElementIndex(ints[i] / 4, ints.length)];
        });
        add("IntMath.log2", i -> IntMath.log2(1 + ints[i], RoundingMode.CEILING));
        add("IntMath.divide", i -> IntMath.divide(ints[i] - 500, 7, RoundingMode.HALF_EVEN));
        add("IntMath.checkedPow", i -> IntMath.checkedPow(ints[i], 3));
        add("LongMath.isPrime", i -> LongMath.isPrime(ints[i] * 1_000_003L + 1) ? 1 : 0);
        add("LongMath.sqrt", i -> LongMath.sqrt(ints[i] * 123_456_789L, RoundingMode.FLOOR));
        add("DoubleMath.roundToInt", i -> DoubleMath.roundToInt(doubles[i] * 10, RoundingMode.HALF_UP));
        add("DoubleMath.fuzzyEquals", i -> DoubleMath.fuzzyEquals(doubles[i], doubles[i + 1], 1) ? 1 : 0);
        add("Ints.constrainToRange", i -> Ints.constrainToRange(ints[i], 100, 900) + Ints.max(i, ints[i], 40));
        add("Doubles.min", i -> Doubles.min(doubles[i], doubles[i + 1], doubles[i + 2]));
        add("Longs.fromBytes", i -> Longs.fromByteArray(Longs.toByteArray(ints[i] * 77_777_777L)));
        add("UnsignedLongs.divide", i -> UnsignedLongs.divide(-1L - i, 1_000_003L + ints[i]));
        add("ImmutableList.get", i -> list.get(i % 6));
        add("ImmutableMap.getOrDefault", i -> map.getOrDefault(words[i % 8], -1));
        add("ImmutableSet.contains", i -> set.contains(i) ? 1 : 0);
        add("Range.contains", i -> range.contains(ints[i]) ? 1 : 0);
        add("ComparisonChain", i -> ComparisonChain.start().compare(i % 3, 1).compare(doubles[i], 0).result());
        add("Hashing.murmur3", i -> Hashing.murmur3_32_fixed().hashInt(ints[i]).asInt());
        add("Hashing.consistentHash", i -> Hashing.consistentHash(ints[i] * 31L, 50));
        add("CharMatcher.countIn", i -> CharMatcher.inRange('a', 'm').countIn(words[i % 8]));
        add("Ascii.equalsIgnoreCase", i -> Ascii.equalsIgnoreCase(words[i % 8], "apple") ? 1 : 0);
        add("StatsAccumulator.mean", i -> {
            StatsAccumulator stats = new StatsAccumulator();
            for (int k = 0; k < 8; k++) {
                stats.add(doubles[i + k]);
            }
            return stats.mean() + stats.sampleVariance();
        });
    }

    private void codec() {
        add("MurmurHash3.hash32x86", i -> MurmurHash3.hash32x86(bytes, i, 23, 7));
        add("MurmurHash3.hash128x64", i -> MurmurHash3.hash128x64(bytes, i, 37, 7)[1]);
        add("MurmurHash2.hash64", i -> MurmurHash2.hash64(bytes, i));
        add("XXHash32", i -> {
            XXHash32 hash = new XXHash32(i);
            hash.update(bytes, i, 40);
            return hash.getValue();
        });
        add("PureJavaCrc32", i -> {
            PureJavaCrc32 crc = new PureJavaCrc32();
            crc.update(bytes, i, 40);
            return crc.getValue();
        });
        add("PureJavaCrc32C", i -> {
            PureJavaCrc32C crc = new PureJavaCrc32C();
            crc.update(bytes, i, 40);
            return crc.getValue();
        });
        add("Hex.encodeHex", i -> Hex.encodeHex(new byte[] {bytes[i], bytes[i + 1]})[i % 4]);
        add("Base64.encodeBase64", i -> Base64.encodeBase64(new byte[] {bytes[i], bytes[i + 1], 7})[i % 4]);
    }

    private void joml() {
        Matrix4f camera = new Matrix4f().perspective(1, 1.5f, 0.1f, 100).lookAt(0, 1, 5, 0, 0, 0, 0, 1, 0);
        FrustumIntersection frustum = new FrustumIntersection(camera);
        add("Vector3f.normalize", i -> new Vector3f((float) doubles[i], 1, 2).cross(0, 1, 0).normalize().dot(1, 2, 3));
        add("Vector3d.reflect", i -> new Vector3d(doubles[i], 1, 2).reflect(0, 1, 0).distance(1, 1, 1));
        add("Matrix4f.transform", i -> camera.transform(new Vector4f((float) doubles[i], 1, 2, 1)).x);
        add("Matrix4f.mul", i -> new Matrix4f().translate(i, 1, 2).scale(2).mul(camera).determinant());
        add("Matrix4f.invert", i -> new Matrix4f(camera).translate(i, 0, 0).invert().m30());
        add("Matrix3f.rotate", i -> new Matrix3f().rotateY((float) doubles[i]).transform(new Vector3f(1, 2, 3)).x);
        add("Quaternionf.slerp", i -> new Quaternionf().slerp(new Quaternionf().rotateX(1), i / 64f).w);
        add("SimplexNoise.noise", i -> SimplexNoise.noise((float) doubles[i], i * 0.1f, 0.5f));
        add("FrustumIntersection.testSphere", i -> frustum.testSphere((float) doubles[i] * 9, 0, 0, 1) ? 1 : 0);
        add("Intersectionf.intersectRaySphere", i -> {
            Vector2f hit = new Vector2f();
            return Intersectionf.intersectRaySphere((float) doubles[i], 0, 5, 0, 0, -1, 0, 0, 0, 2, hit) ? hit.x : -1;
        });
    }

    private void ejml() {
        DMatrixRMaj shared = new DMatrixRMaj(8, 8, true, Arrays.copyOf(doubles, 64));
        DMatrix3x3 fixed = new DMatrix3x3(1, 2, 3, 4, 5, 6, 7, 8, 10);
        add("DMatrixRMaj.get", i -> shared.get(i / 8, i % 8));
        add("NormOps_DDRM.normF", i -> NormOps_DDRM.normF(shared) + CommonOps_DDRM.trace(shared) * i);
        add("CommonOps_DDF3.det", i -> CommonOps_DDF3.det(new DMatrix3x3(doubles[i], 2, 3, 4, 5, 6, 7, 8, i)));
        add("CommonOps_DDF3.mult", i -> {
            DMatrix3 product = new DMatrix3();
            CommonOps_DDF3.mult(fixed, new DMatrix3(doubles[i], 1, 2), product);
            return NormOps_DDF3.normF(product);
        });
        add("CommonOps_DDF3.invert", i -> {
            DMatrix3x3 inverse = new DMatrix3x3();
            CommonOps_DDF3.invert(new DMatrix3x3(doubles[i], 2, 3, 4, 5, 6, 7, 8, 10), inverse);
            return inverse.a12;
        });
        add("CommonOps_DDRM.mult", i -> {
            DMatrixRMaj column = new DMatrixRMaj(8, 1);
            DMatrixRMaj product = new DMatrixRMaj(8, 1);
            column.set(i % 8, 0, doubles[i]);
            CommonOps_DDRM.mult(shared, column, product);
            return product.get(3, 0);
        });
    }

    private void jdk() {
        Map<TimeUnit, Double> rates = new EnumMap<>(Map.of(TimeUnit.SECONDS, 1.5, TimeUnit.DAYS, 2.5));
        Set<TimeUnit> units = EnumSet.of(TimeUnit.SECONDS, TimeUnit.HOURS);
        Map<Integer, Double> cache = new ConcurrentHashMap<>(Map.of(1, 0.5, 7, 1.5, 40, 2.5));
        TreeMap<Integer, Double> bands = new TreeMap<>(Map.of(0, 0.1, 250, 0.2, 700, 0.4));
        Map<String, Integer> counts = new HashMap<>(Map.of("apple", 4, "12345", 9));
        BitSet bits = BitSet.valueOf(bytes);
        AffineTransform turn = AffineTransform.getRotateInstance(0.3, 1, 2);
        add("String.contains", i -> words[i % 8].contains("an") || words[i % 8].endsWith(".com") ? 1 : 0);
        add("String.compareToIgnoreCase", i -> words[i % 8].compareToIgnoreCase("Apple"));
        add("Integer.parseInt", i -> i % 8 == 4 ? Integer.parseInt(words[i % 8]) : 0);
        add("Character.isLetter", i -> Character.isLetter(30 + 3 * i) ? Character.toUpperCase(30 + 3 * i) : 0);
        add("HashMap.getOrDefault", i -> counts.getOrDefault(words[i % 8], 0));
        add("EnumMap.get", i -> rates.getOrDefault(TimeUnit.values()[i % 7], 0.0));
        add("EnumSet.contains", i -> units.contains(TimeUnit.values()[i % 7]) ? 1 : 0);
        add("ConcurrentHashMap.get", i -> cache.getOrDefault(i, -1.0));
        add("TreeMap.floorEntry", i -> bands.floorEntry(ints[i]).getValue());
        add("BitSet.nextSetBit", i -> bits.nextSetBit(ints[i]));
        add("IntStream.filter", i -> IntStream.range(0, i).filter(k -> ints[k] % 2 == 0).map(k -> k * k).sum());
        add("Arrays.stream", i -> Arrays.stream(doubles, i, i + 16).max().orElse(0));
        add("LocalDate.plusDays", i -> LocalDate.of(2020, 1, 31).plusDays(ints[i]).getDayOfMonth());
        add("Duration.toMinutes", i -> Duration.ofSeconds(ints[i] * 77L).plusMillis(i).toMinutes());
        add("BigInteger.modPow", i -> BigInteger.valueOf(ints[i]).modPow(BigInteger.TEN, BigInteger.valueOf(1009))
                .intValue());
        add("BigDecimal.multiply", i -> BigDecimal.valueOf(ints[i], 2).multiply(BigDecimal.valueOf(119, 2))
                .setScale(2, RoundingMode.HALF_UP).doubleValue());
        add("Color.HSBtoRGB", i -> Color.HSBtoRGB(i / 64f, 0.8f, 0.9f) + Objects.hash(i, ints[i]));
        add("AffineTransform.transform", i -> turn.transform(new Point2D.Double(doubles[i], i), null).getX()
                + Line2D.ptSegDist(0, 0, 4, 4, doubles[i], 1));
        add("Random.nextGaussian", i -> new Random(i).nextGaussian());
        add("CRC32", i -> {
            CRC32 crc = new CRC32();
            crc.update(bytes, i, 16);
            return crc.getValue();
        });
        add("ArrayList.add", i -> {
            List<Integer> kept = new ArrayList<>();
            for (int k = 0; k < 12; k++) {
                if (ints[i + k] > 300) {
                    kept.add(ints[i + k]);
                }
            }
            return kept.isEmpty() ? 0 : Collections.max(kept) + kept.size();
        });
        add("ArrayDeque.push", i -> {
            ArrayDeque<Integer> stack = new ArrayDeque<>();
            for (int k = 0; k < 8; k++) {
                while (!stack.isEmpty() && stack.peek() < ints[i + k]) {
                    stack.pop();
                }
                stack.push(ints[i + k]);
            }
            return stack.size();
        });
        add("PriorityQueue.poll", i -> {
            PriorityQueue<Double> largest = new PriorityQueue<>();
            for (int k = 0; k < 20; k++) {
                largest.add(doubles[i + k]);
                if (largest.size() > 3) {
                    largest.poll();
                }
            }
            return largest.peek();
        });
    }
}
