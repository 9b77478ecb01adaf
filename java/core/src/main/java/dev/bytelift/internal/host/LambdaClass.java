package dev.bytelift.internal.host;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Rebuilds the class file of a lambda from what the JVM holds, since hidden classes have no other source.
 *
 * <p>The JVM does not reveal exception tables. Lambda classes have none, but other hidden classes may, so those are
 * not served.
 */
final class LambdaClass {
    private static final String MARK = "$$Lambda";
    private static final int MAGIC = 0xCAFEBABE;
    private static final int JAVA_17 = 61;
    private static final int CODE_HEADER_BYTES = 12;
    /** A method that only forwards its arguments and captures needs no more stack or locals than a call can take. */
    private static final int MAX_SLOTS = 258;

    private final Class<?> type;
    private final byte[] poolBytes;
    private final ConstantPool pool;
    private final ByteArrayOutputStream addedBytes = new ByteArrayOutputStream();
    private final DataOutputStream added = new DataOutputStream(addedBytes);
    private int poolCount;

    private LambdaClass(Class<?> type, byte[] poolBytes) {
        this.type = type;
        this.poolBytes = poolBytes;
        pool = new ConstantPool(ByteBuffer.wrap(poolBytes));
        poolCount = pool.count();
    }

    static boolean isLambda(Class<?> type) {
        return type.isHidden() && type.isSynthetic() && type.getName().contains(MARK);
    }

    /** The class in which the lambda is written, or null. */
    static Class<?> hostOf(Class<?> lambda) {
        return ClassNames.loadWith(lambda.getClassLoader(),
                lambda.getName().substring(0, lambda.getName().indexOf(MARK)));
    }

    /** Returns null unless {@code type} is a lambda's class and the JVM shows its code. */
    static LambdaClass of(Class<?> type) {
        if (!isLambda(type)) {
            return null;
        }
        byte[] pool = NativeHost.constantPool(type);
        return pool == null ? null : new LambdaClass(type, pool);
    }

    /**
     * A name made from the host class and the method that the lambda calls. The JVM's name holds an address, which
     * would give every run a different source text and so defeat the program cache.
     */
    String stableName() {
        String target = "";
        for (int index = 1; index < pool.count(); index++) {
            if (pool.tag(index) == ConstantPool.METHOD || pool.tag(index) == ConstantPool.INTERFACE_METHOD) {
                String method = pool.text(pool.reference(pool.reference(index, 1), 0));
                if (!method.startsWith("<") && (target.isEmpty() || method.startsWith("lambda$"))) {
                    target = method;
                }
            }
        }
        String name = type.getName();
        return name.substring(0, name.indexOf(MARK)).replace('.', '/') + MARK + "$" + target;
    }

    /** The methods that it calls, as {@link ConstantPool#member} gives them. */
    List<List<String>> callees() {
        List<List<String>> callees = new ArrayList<>();
        for (int index = 1; index < pool.count(); index++) {
            if (pool.tag(index) == ConstantPool.METHOD || pool.tag(index) == ConstantPool.INTERFACE_METHOD) {
                callees.add(pool.member(index));
            }
        }
        return callees;
    }

    /** Returns the class file under {@code name}, or null if the JVM withholds a method. Call it once. */
    byte[] classFile(String name) {
        try {
            int nameIndex = addText(name);
            for (int index = 1; index < pool.count(); index++) {
                if (pool.tag(index) == ConstantPool.CLASS && isOwnName(pool.text(pool.reference(index, 0)))) {
                    pool.renameClass(index, nameIndex);
                }
            }
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            DataOutputStream out = new DataOutputStream(body);
            writeHierarchy(out, nameIndex);
            writeFields(out);
            if (!writeMethods(out)) {
                return null;
            }
            out.writeShort(0);
            return withPool(body);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Inside the class, its name lacks the address or has it after a plus sign. */
    private boolean isOwnName(String name) {
        String own = type.getName();
        String withoutAddress = own.substring(0, own.indexOf('/')).replace('.', '/');
        return name.equals(withoutAddress) || name.startsWith(withoutAddress + "+");
    }

    private byte[] withPool(ByteArrayOutputStream body) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(file);
        out.writeInt(MAGIC);
        out.writeInt(JAVA_17);
        out.writeShort(poolCount);
        out.write(poolBytes, Short.BYTES, poolBytes.length - Short.BYTES);
        addedBytes.writeTo(out);
        body.writeTo(out);
        return file.toByteArray();
    }

    private void writeHierarchy(DataOutputStream out, int nameIndex) throws IOException {
        out.writeShort(Modifier.FINAL);
        out.writeShort(addClass(nameIndex));
        out.writeShort(addClass(type.getSuperclass()));
        out.writeShort(type.getInterfaces().length);
        for (Class<?> implemented : type.getInterfaces()) {
            out.writeShort(addClass(implemented));
        }
    }

    private void writeFields(DataOutputStream out) throws IOException {
        Field[] fields = type.getDeclaredFields();
        out.writeShort(fields.length);
        for (Field field : fields) {
            out.writeShort(field.getModifiers());
            out.writeShort(addText(field.getName()));
            out.writeShort(addText(field.getType().descriptorString()));
            out.writeShort(0);
        }
    }

    private boolean writeMethods(DataOutputStream out) throws IOException {
        List<Method> methods = new ArrayList<>();
        for (Method method : type.getDeclaredMethods()) {
            // The private ones serve serialisation.
            if (Modifier.isPublic(method.getModifiers())) {
                methods.add(method);
            }
        }
        int codeName = addText("Code");
        out.writeShort(methods.size());
        for (Method method : methods) {
            byte[] code = NativeHost.bytecodes(method);
            if (code == null) {
                return false;
            }
            MethodType signature = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
            out.writeShort(method.getModifiers());
            out.writeShort(addText(method.getName()));
            out.writeShort(addText(signature.descriptorString()));
            out.writeShort(1);
            out.writeShort(codeName);
            out.writeInt(CODE_HEADER_BYTES + code.length);
            out.writeShort(MAX_SLOTS);
            out.writeShort(1 + 2 * method.getParameterCount());
            out.writeInt(code.length);
            out.write(code);
            // No exception handlers and no attributes.
            out.writeInt(0);
        }
        return true;
    }

    private int addText(String text) throws IOException {
        added.writeByte(ConstantPool.UTF8);
        added.writeUTF(text);
        return poolCount++;
    }

    private int addClass(Class<?> named) throws IOException {
        return addClass(addText(named.getName().replace('.', '/')));
    }

    private int addClass(int nameIndex) throws IOException {
        added.writeByte(ConstantPool.CLASS);
        added.writeShort(nameIndex);
        return poolCount++;
    }
}
