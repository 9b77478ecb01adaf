package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.doubleX;
import static dev.bytelift.tests.language.support.Edges.doubleY;
import static dev.bytelift.tests.language.support.Edges.floatX;
import static dev.bytelift.tests.language.support.Edges.floatY;
import static dev.bytelift.tests.language.support.Edges.intX;
import static dev.bytelift.tests.language.support.Edges.intY;
import static dev.bytelift.tests.language.support.Edges.longX;
import static dev.bytelift.tests.language.support.Edges.longY;

import dev.bytelift.tests.language.support.Edges;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import org.junit.jupiter.api.Test;

/** The exactly specified numeric methods that Java 8 has. */
class NumericMethodsTest {
    @Test
    void integerAndItsNarrowRelatives() {
        Twins.agree(Edges.PAIRS, () -> new Probe() {
            @Override
            protected void item(int i) {
                int x = intX(i);
                int y = intY(i);
                out(Math.abs(x));
                out(Math.min(x, y));
                out(Math.max(x, y));
                out(StrictMath.abs(x));
                out(StrictMath.max(x, y));
                out(Integer.min(x, y));
                out(Integer.max(x, y));
                out(Integer.sum(x, y));
                out(Integer.signum(x));
                out(Integer.hashCode(x));
                out(Integer.compare(x, y));
                out(Integer.compareUnsigned(x, y));
                out(Integer.toUnsignedLong(x));
                out(Integer.bitCount(x));
                out(Integer.numberOfLeadingZeros(x));
                out(Integer.numberOfTrailingZeros(x));
                out(Integer.highestOneBit(x));
                out(Integer.lowestOneBit(x));
                out(Integer.reverse(x));
                out(Integer.reverseBytes(x));
                out(Integer.rotateLeft(x, y));
                out(Integer.rotateRight(x, y));
                out(Integer.rotateLeft(x, 7));
                out(Math.floorMod(x, 10));
                out(Math.floorDiv(x, 8));
                if (y != 0) {
                    out(Math.floorDiv(x, y));
                    out(Math.floorMod(x, y));
                    out(StrictMath.floorMod(x, y));
                    out(Integer.divideUnsigned(x, y));
                    out(Integer.remainderUnsigned(x, y));
                }
                out(Math.addExact(x >> 1, y >> 1));
                out(Math.subtractExact(x >> 1, y >> 1));
                out(Math.negateExact(x | 1));
                out(Math.multiplyExact(x >> 16, y >> 16));
                out(Math.incrementExact(x & -2));
                out(Math.decrementExact(x | 1));
                out(Math.toIntExact(x));
                out(Short.compare((short) x, (short) y));
                out(Short.hashCode((short) x));
                out(Short.reverseBytes((short) x));
                out(Short.toUnsignedInt((short) x));
                out(Short.toUnsignedLong((short) x));
                out(Byte.compare((byte) x, (byte) y));
                out(Byte.hashCode((byte) x));
                out(Byte.toUnsignedInt((byte) x));
                out(Byte.toUnsignedLong((byte) x));
                out(Boolean.compare(x < 0, y < 0));
                out(Boolean.hashCode(x < 0));
                out(Boolean.logicalAnd(x < 0, y < 0));
                out(Boolean.logicalOr(x < 0, y < 0));
                out(Boolean.logicalXor(x < 0, y < 0));
                char c = (char) x;
                char d = (char) y;
                out(Character.compare(c, d));
                out(Character.hashCode(c));
                out(Character.reverseBytes(c));
                out(Character.isSurrogate(c));
                out(Character.isHighSurrogate(c));
                out(Character.isLowSurrogate(c));
                out(Character.isSurrogatePair(c, d));
                out(Character.toCodePoint(c, d));
                out(Character.highSurrogate(x));
                out(Character.lowSurrogate(x));
                out(Character.charCount(x));
                out(Character.isValidCodePoint(x));
                out(Character.isBmpCodePoint(x));
                out(Character.isSupplementaryCodePoint(x));
                out(Character.isISOControl(c));
                out(Character.isISOControl(x));
            }
        });
    }

    @Test
    void longs() {
        Twins.agree(Edges.PAIRS, () -> new Probe() {
            @Override
            protected void item(int i) {
                long x = longX(i);
                long y = longY(i);
                out(Math.abs(x));
                out(Math.min(x, y));
                out(Math.max(x, y));
                out(Long.min(x, y));
                out(Long.max(x, y));
                out(Long.sum(x, y));
                out(Long.signum(x));
                out(Long.hashCode(x));
                out(Long.compare(x, y));
                out(Long.compareUnsigned(x, y));
                out(Long.bitCount(x));
                out(Long.numberOfLeadingZeros(x));
                out(Long.numberOfTrailingZeros(x));
                out(Long.highestOneBit(x));
                out(Long.lowestOneBit(x));
                out(Long.reverse(x));
                out(Long.reverseBytes(x));
                out(Long.rotateLeft(x, intY(i)));
                out(Long.rotateRight(x, intY(i)));
                if (y != 0) {
                    out(Math.floorDiv(x, y));
                    out(Math.floorMod(x, y));
                    out(Long.divideUnsigned(x, y));
                    out(Long.remainderUnsigned(x, y));
                }
                out(Math.addExact(x >> 1, y >> 1));
                out(Math.subtractExact(x >> 1, y >> 1));
                out(Math.negateExact(x | 1));
                out(Math.multiplyExact(x >> 32, y >> 32));
                out(Math.incrementExact(x & -2));
                out(Math.decrementExact(x | 1));
            }
        });
    }

    @Test
    void floats() {
        Twins.agree(Edges.PAIRS, () -> new Probe() {
            @Override
            protected void item(int i) {
                float x = floatX(i);
                float y = floatY(i);
                out(Math.abs(x));
                out(Math.min(x, y));
                out(Math.max(x, y));
                out(Math.max(x, 0f));
                out(Math.min(x, -0f));
                out(Math.min(x, 1f));
                out(Math.round(x));
                out(Math.signum(x));
                out(Math.ulp(x));
                out(Math.getExponent(x));
                out(Math.nextUp(x));
                out(Math.nextDown(x));
                out(Math.nextAfter(x, doubleY(i)));
                out(Math.scalb(x, intY(i)));
                out(y != y ? 0 : Math.copySign(x, y));
                out(StrictMath.copySign(x, y));
                out(StrictMath.copySign(1f, -y));
                out(StrictMath.round(x));
                out(StrictMath.min(x, y));
                out(Float.isNaN(x));
                out(Float.isInfinite(x));
                out(Float.isFinite(x));
                out(Float.compare(x, y));
                out(Float.hashCode(x));
                out(Float.floatToIntBits(x * y));
                out(Float.intBitsToFloat(intX(i)));
                out(Float.sum(x, y));
                out(Float.min(x, y));
                out(Float.max(x, y));
            }
        });
    }

    @Test
    void doubles() {
        Twins.agree(Edges.PAIRS, () -> new Probe() {
            @Override
            protected void item(int i) {
                double x = doubleX(i);
                double y = doubleY(i);
                out(Math.abs(x));
                out(Math.min(x, y));
                out(Math.max(x, y));
                out(Math.max(x, 0d));
                out(Math.floor(x));
                out(Math.ceil(x));
                out(Math.rint(x));
                out(Math.round(x));
                out(Math.signum(x));
                out(Math.ulp(x));
                out(Math.getExponent(x));
                out(Math.nextUp(x));
                out(Math.nextDown(x));
                out(Math.nextAfter(x, y));
                out(Math.scalb(x, intY(i)));
                out(y != y ? 0 : Math.copySign(x, y));
                out(Math.IEEEremainder(x, y));
                out(Math.toRadians(x));
                out(Math.toDegrees(x));
                out(StrictMath.sqrt(x));
                out(StrictMath.floor(x));
                out(StrictMath.rint(x));
                out(StrictMath.copySign(1d, -y));
                out(StrictMath.toRadians(x));
                out(Double.isNaN(x));
                out(Double.isInfinite(x));
                out(Double.isFinite(x));
                out(Double.compare(x, y));
                out(Double.hashCode(x));
                out(Double.doubleToLongBits(x * y));
                out(Double.longBitsToDouble(longX(i)));
                out(Double.sum(x, y));
                out(Double.min(x, y));
                out(Double.max(x, y));
            }
        });
    }
}
