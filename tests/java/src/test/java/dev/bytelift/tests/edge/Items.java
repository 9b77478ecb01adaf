package dev.bytelift.tests.edge;

import static org.junit.jupiter.api.Assertions.assertNotSame;

import dev.bytelift.Device;
import dev.bytelift.Kernel;
import java.util.function.IntConsumer;

/** A kernel that runs a lambda for each id. */
final class Items extends Kernel {
    private final IntConsumer body;

    Items(IntConsumer body) {
        this.body = body;
    }

    @Override
    public void run() {
        body.accept(getGlobalId());
    }

    Items explicit() {
        setExplicit(true);
        return this;
    }

    Items onDevice(int size) {
        execute(size);
        assertNotSame(Device.jvm(), getLastDevice());
        return this;
    }
}
