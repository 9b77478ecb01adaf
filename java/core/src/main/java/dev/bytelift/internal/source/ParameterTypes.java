package dev.bytelift.internal.source;

import dev.bytelift.internal.launch.SourceKernel.Parameter;
import dev.bytelift.internal.launch.SourceKernel.Space;
import dev.bytelift.internal.memory.Views;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Which Java types may be passed for which OpenCL C parameters. */
final class ParameterTypes {
    private static final Map<Class<?>, Class<?>> BUFFER_ELEMENTS = Map.of(ByteBuffer.class, byte.class,
            CharBuffer.class, char.class, ShortBuffer.class, short.class, IntBuffer.class, int.class,
            LongBuffer.class, long.class, FloatBuffer.class, float.class, DoubleBuffer.class, double.class);
    private static final Map<Class<?>, List<String>> SCALARS = Map.of(
            boolean.class, List.of("char", "uchar"),
            byte.class, List.of("char", "uchar"),
            char.class, List.of("short", "ushort"),
            short.class, List.of("short", "ushort", "half"),
            int.class, List.of("int", "uint"),
            long.class, List.of("long", "ulong"),
            float.class, List.of("float"),
            double.class, List.of("double"));

    private ParameterTypes() {
    }

    /** The primitive type of a value, or of the elements of an array or buffer; null for any other type. */
    static Class<?> primitiveOf(Class<?> type) {
        Class<?> element = type.isArray() ? type.componentType() : BUFFER_ELEMENTS.getOrDefault(type, type);
        return element.isPrimitive() ? element : null;
    }

    /** A pointer to vectors takes an array of their elements, and one to a struct or to void takes bytes. */
    static boolean accepts(Parameter parameter, Class<?> type) {
        Class<?> primitive = primitiveOf(type);
        if (primitive == null || type.isPrimitive() != (parameter.space() == Space.PRIVATE)) {
            return false;
        }
        if (type.isPrimitive()) {
            return SCALARS.get(primitive).contains(parameter.builtIn());
        }
        if (parameter.builtIn().isEmpty()) {
            return primitive == byte.class && !isImage(parameter);
        }
        return SCALARS.get(primitive).contains(parameter.builtIn().replaceAll("\\d", ""));
    }

    /** "global const real* x (real is float)" */
    static String textOf(Parameter parameter) {
        boolean isPointer = parameter.space() != Space.PRIVATE && !isImage(parameter);
        String text = parameter.type() + (isPointer ? "* " : " ") + parameter.name();
        if (isPointer) {
            boolean saysConst = parameter.isConst() && parameter.space() != Space.CONSTANT;
            text = parameter.space().name().toLowerCase(Locale.ROOT) + (saysConst ? " const " : " ") + text;
        }
        boolean isAlias = !parameter.builtIn().isEmpty() && !parameter.builtIn().equals(parameter.type());
        return isAlias ? text + " (" + parameter.type() + " is " + parameter.builtIn() + ")" : text;
    }

    /** What the user can do about a parameter that the Java type does not suit. */
    static String adviceFor(Parameter parameter) {
        Stream<Class<?>> primitives =
                Stream.of(byte.class, short.class, int.class, long.class, float.class, double.class);
        return primitives.flatMap(primitive -> Stream.of(primitive, primitive.arrayType()))
                .filter(type -> accepts(parameter, type)).findFirst().map(type -> "use " + type.getSimpleName())
                .orElse("no Java type can be passed for it");
    }

    /** A scalar as the runtime takes it. */
    static long bitsOf(Object value) {
        if (value instanceof Float number) {
            return Float.floatToRawIntBits(number);
        } else if (value instanceof Double number) {
            return Double.doubleToRawLongBits(number);
        } else if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        return value instanceof Character letter ? letter : ((Number) value).longValue();
    }

    static int lengthOf(Object array) {
        return array instanceof Buffer buffer ? buffer.capacity() : Array.getLength(array);
    }

    static int bytesOf(Class<?> primitive) {
        if (primitive == long.class || primitive == double.class) {
            return Long.BYTES;
        } else if (primitive == int.class || primitive == float.class) {
            return Integer.BYTES;
        }
        return primitive == short.class || primitive == char.class ? Short.BYTES : Byte.BYTES;
    }

    static ByteOrder orderOf(Buffer buffer) {
        // The order of a ByteBuffer says nothing about the bytes in it.
        return buffer instanceof ByteBuffer ? ByteOrder.nativeOrder() : Views.orderOf(buffer);
    }

    private static boolean isImage(Parameter parameter) {
        return parameter.type().matches(".*\\bimage[123]d\\w*_t");
    }
}
