package dev.bytelift.internal.threads;

import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** Never used as it is: {@link ItemLoop} defines copies of it, each with one kernel as its class data. */
final class ItemLoopTemplate extends ItemLoop {
    private static final MethodHandle ITEM = item();

    private static MethodHandle item() {
        try {
            return MethodHandles.classData(MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, MethodHandle.class);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    void run(Object receiver, Object[] startValues, Position position) throws Throwable {
        int row = position.globalId(1);
        int layer = position.globalId(2);
        for (int column = position.globalId(0); column < position.rowEnd(); column++) {
            position.moveTo(column);
            ITEM.invokeExact(receiver, startValues, column, row, layer);
        }
    }
}
