package dev.bytelift.internal.host;

import dev.bytelift.internal.Mirrors;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;

/**
 * A primitive type, and its values as the 64 bits that the translator deals in: integers extended as Java extends them,
 * booleans as 0 or 1, floating-point numbers as their raw bits.
 */
@Mirrors("Primitive")
public enum Primitive {
    BOOLEAN(boolean.class, 1),
    BYTE(byte.class, Byte.BYTES),
    CHAR(char.class, Character.BYTES),
    SHORT(short.class, Short.BYTES),
    INT(int.class, Integer.BYTES),
    LONG(long.class, Long.BYTES),
    FLOAT(float.class, Float.BYTES),
    DOUBLE(double.class, Double.BYTES);

    private final Class<?> type;
    private final int bytes;

    Primitive(Class<?> type, int bytes) {
        this.type = type;
        this.bytes = bytes;
    }

    /** Returns null for a reference type. */
    public static Primitive of(Class<?> type) {
        for (Primitive primitive : values()) {
            if (primitive.type == type) {
                return primitive;
            }
        }
        return null;
    }

    static boolean isArray(Object object) {
        return object != null && object.getClass().isArray() && !(object instanceof Object[]);
    }

    static long unbox(Object box) {
        if (box instanceof Boolean flag) {
            return flag ? 1 : 0;
        } else if (box instanceof Character character) {
            return character;
        } else if (box instanceof Float number) {
            return bits(number);
        } else if (box instanceof Double number) {
            return Double.doubleToRawLongBits(number);
        }
        return ((Number) box).longValue();
    }

    private static long bits(float value) {
        return Integer.toUnsignedLong(Float.floatToRawIntBits(value));
    }

    /** From a value of this type to its bits. */
    MethodHandle toBits() throws ReflectiveOperationException {
        MethodType conversion = MethodType.methodType(long.class, type);
        return switch (this) {
            case FLOAT -> MethodHandles.lookup().findStatic(Primitive.class, "bits", conversion);
            case DOUBLE -> MethodHandles.lookup().findStatic(Double.class, "doubleToRawLongBits", conversion);
            default -> MethodHandles.explicitCastArguments(MethodHandles.identity(long.class), conversion);
        };
    }

    MethodHandle fromBits() throws ReflectiveOperationException {
        MethodHandle conversion = switch (this) {
            case FLOAT -> MethodHandles.lookup().findStatic(Float.class, "intBitsToFloat",
                    MethodType.methodType(type, int.class));
            case DOUBLE -> MethodHandles.lookup().findStatic(Double.class, "longBitsToDouble",
                    MethodType.methodType(type, long.class));
            default -> MethodHandles.identity(type);
        };
        return MethodHandles.explicitCastArguments(conversion, MethodType.methodType(type, long.class));
    }

    int bytes() {
        return bytes;
    }

    Class<?> arrayType() {
        return type.arrayType();
    }

    Object newArray(int length) {
        return Array.newInstance(type, length);
    }

    Object box(long bits) {
        return switch (this) {
            case BOOLEAN -> Boolean.valueOf((bits & 1) != 0);
            case BYTE -> Byte.valueOf((byte) bits);
            case CHAR -> Character.valueOf((char) bits);
            case SHORT -> Short.valueOf((short) bits);
            case INT -> Integer.valueOf((int) bits);
            case LONG -> Long.valueOf(bits);
            case FLOAT -> Float.valueOf(Float.intBitsToFloat((int) bits));
            case DOUBLE -> Double.valueOf(Double.longBitsToDouble(bits));
        };
    }

    long read(Field field, Object holder) throws IllegalAccessException {
        return switch (this) {
            case BOOLEAN -> field.getBoolean(holder) ? 1 : 0;
            case FLOAT -> bits(field.getFloat(holder));
            case DOUBLE -> Double.doubleToRawLongBits(field.getDouble(holder));
            default -> field.getLong(holder);
        };
    }

    void write(Field field, Object holder, long bits) throws IllegalAccessException {
        switch (this) {
            case INT -> field.setInt(holder, (int) bits);
            case LONG -> field.setLong(holder, bits);
            case FLOAT -> field.setFloat(holder, Float.intBitsToFloat((int) bits));
            case DOUBLE -> field.setDouble(holder, Double.longBitsToDouble(bits));
            default -> field.set(holder, box(bits));
        }
    }

    long load(Object array, int index) {
        return switch (this) {
            case BOOLEAN -> ((boolean[]) array)[index] ? 1 : 0;
            case BYTE -> ((byte[]) array)[index];
            case CHAR -> ((char[]) array)[index];
            case SHORT -> ((short[]) array)[index];
            case INT -> ((int[]) array)[index];
            case LONG -> ((long[]) array)[index];
            case FLOAT -> bits(((float[]) array)[index]);
            case DOUBLE -> Double.doubleToRawLongBits(((double[]) array)[index]);
        };
    }

    void store(Object array, int index, long bits) {
        switch (this) {
            case BOOLEAN -> ((boolean[]) array)[index] = bits != 0;
            case BYTE -> ((byte[]) array)[index] = (byte) bits;
            case CHAR -> ((char[]) array)[index] = (char) bits;
            case SHORT -> ((short[]) array)[index] = (short) bits;
            case INT -> ((int[]) array)[index] = (int) bits;
            case LONG -> ((long[]) array)[index] = bits;
            case FLOAT -> ((float[]) array)[index] = Float.intBitsToFloat((int) bits);
            default -> ((double[]) array)[index] = Double.longBitsToDouble(bits);
        }
    }
}
