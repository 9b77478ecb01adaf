package dev.bytelift.internal.threads;

import dev.bytelift.internal.Members;
import dev.bytelift.internal.PerClass;
import dev.bytelift.internal.host.ClassFiles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The loop over a row of work items. Each kernel gets a copy of {@link ItemLoopTemplate} of its own, so that the JIT
 * compiler can inline the kernel into it however many others the program has.
 */
abstract class ItemLoop {
    /** One item: the receiver, the values that its fields start from, and the item's three ids. */
    private static final MethodType ITEM =
            MethodType.methodType(void.class, Object.class, Object[].class, int.class, int.class, int.class);
    private static final PerClass<Map<String, ItemLoop>> LOOPS = new PerClass<>() {
        @Override
        protected Map<String, ItemLoop> compute(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    /** Runs the items from the one at {@code position} up to the end of its row, which an item may move. */
    abstract void run(Object receiver, Object[] startValues, Position position) throws Throwable;

    /** Unless {@code resets}, items leave the kernel's fields as they find them. */
    static ItemLoop of(Object receiver, String method, boolean resets) {
        Class<?> owner = receiver instanceof ForEach loop ? loop.delegateClass() : receiver.getClass();
        // One class may be a kernel and the body of any kind of loop.
        String key = receiver instanceof ForEach ? receiver.getClass().getName() : resets ? method : method + "()";
        return LOOPS.get(owner).computeIfAbsent(key, unused -> {
            try {
                return define(receiver instanceof ForEach loop ? bodyItem(loop) : kernelItem(owner, method, resets));
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("cannot run " + owner.getName() + " on JVM threads", e);
            }
        });
    }

    private static ItemLoop define(MethodHandle item) throws ReflectiveOperationException {
        Class<?> copy = MethodHandles.lookup()
                .defineHiddenClassWithClassData(ClassFiles.resourceOf(ItemLoopTemplate.class), item.asType(ITEM), true)
                .lookupClass();
        return (ItemLoop) copy.getDeclaredConstructor().newInstance();
    }

    private static MethodHandle kernelItem(Class<?> type, String name, boolean resets)
            throws ReflectiveOperationException {
        KernelClass kernel = KernelClass.of(type);
        // The base class's run() is public, whatever module the kernel is in.
        Method method = Members.entryMethod(name.equals("run") && kernel.base() != Object.class ? kernel.base() : type,
                name);
        MethodHandle call = MethodHandles.lookup().unreflect(Members.open(method))
                .asType(MethodType.methodType(void.class, type)).asType(ITEM.dropParameterTypes(1, 5));
        MethodHandle item = MethodHandles.dropArgumentsToMatch(call, 0, ITEM.parameterList(), 0);
        return resets ? MethodHandles.foldArguments(item, kernel.reset()) : item;
    }

    /** The cast to the body's own class is what lets the JIT compiler inline it. */
    private static MethodHandle bodyItem(ForEach loop) throws ReflectiveOperationException {
        Class<?> shape = loop.getClass().getRecordComponents()[0].getType();
        MethodType ids = MethodType.methodType(void.class, Collections.nCopies(loop.dimensions(), int.class));
        MethodHandle accept = MethodHandles.lookup().findVirtual(shape, "accept", ids)
                .asType(ids.insertParameterTypes(0, loop.delegateClass()));
        MethodHandle body = MethodHandles.lookup().findVirtual(loop.getClass(), "body", MethodType.methodType(shape))
                .asType(MethodType.methodType(loop.delegateClass(), Object.class));
        MethodHandle item = MethodHandles.dropArguments(MethodHandles.filterArguments(accept, 0, body), 1,
                Object[].class);
        return MethodHandles.dropArgumentsToMatch(item, 0, ITEM.parameterList(), 0);
    }
}
