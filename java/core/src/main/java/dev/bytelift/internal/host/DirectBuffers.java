package dev.bytelift.internal.host;

import dev.bytelift.internal.host.KernelInterface.Buffer;
import java.lang.reflect.Field;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** Refuses the NIO buffers that a device would not see as Java does. */
final class DirectBuffers {
    private final Buffer[] buffers;
    private final Field address;

    DirectBuffers(Buffer[] buffers) throws Untranslatable {
        this.buffers = buffers;
        address = Access.field(java.nio.Buffer.class, "address");
    }

    void check(Object[] storage) throws Untranslatable, IllegalAccessException {
        for (int index = 0; index < storage.length; index++) {
            if (storage[index] instanceof java.nio.Buffer view) {
                checkAlone(buffers[index], view);
                for (int earlier = 0; earlier < index; earlier++) {
                    if (storage[earlier] instanceof java.nio.Buffer other) {
                        checkApart(buffers[earlier], other, buffers[index], view);
                    }
                }
            }
        }
    }

    private static void checkAlone(Buffer buffer, java.nio.Buffer view) throws Untranslatable {
        if (!view.isDirect()) {
            throw refusal(buffer, "is not direct", "use an array, or ByteBuffer.allocateDirect");
        }
        if (order(view) != ByteOrder.nativeOrder()) {
            throw refusal(buffer, "is not in native byte order",
                    "call order(ByteOrder.nativeOrder()) before making the view");
        }
        if (view.isReadOnly() && buffer.mayWrite()) {
            throw refusal(buffer, "is read-only, but the kernel may write it", "give the kernel a writable buffer");
        }
    }

    private void checkApart(Buffer one, java.nio.Buffer oneView, Buffer other, java.nio.Buffer otherView)
            throws Untranslatable, IllegalAccessException {
        if (!one.mayWrite() && !other.mayWrite()) {
            return;
        }
        long oneStart = address.getLong(oneView);
        long otherStart = address.getLong(otherView);
        long oneEnd = oneStart + (long) oneView.capacity() * one.element().bytes();
        long otherEnd = otherStart + (long) otherView.capacity() * other.element().bytes();
        if (Math.max(oneStart, otherStart) < Math.min(oneEnd, otherEnd)) {
            throw refusal(one, "overlaps " + other.name() + ", and the kernel may write one of them",
                    "use one buffer object for both");
        }
    }

    /** Single bytes have no order. */
    private static ByteOrder order(java.nio.Buffer view) {
        if (view instanceof FloatBuffer floats) {
            return floats.order();
        } else if (view instanceof IntBuffer ints) {
            return ints.order();
        } else if (view instanceof DoubleBuffer doubles) {
            return doubles.order();
        } else if (view instanceof LongBuffer longs) {
            return longs.order();
        } else if (view instanceof ShortBuffer shorts) {
            return shorts.order();
        }
        return view instanceof CharBuffer chars ? chars.order() : ByteOrder.nativeOrder();
    }

    private static Untranslatable refusal(Buffer buffer, String problem, String advice) {
        return new Untranslatable("error: the buffer " + buffer.name() + " " + problem + "\nhelp: " + advice);
    }
}
