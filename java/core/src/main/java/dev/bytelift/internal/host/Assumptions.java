package dev.bytelift.internal.host;

import dev.bytelift.internal.host.KernelInterface.Assumption;
import dev.bytelift.internal.host.KernelInterface.Input;
import java.util.ArrayList;
import java.util.List;

/** Reads a program's inputs and checks the facts that its code relies on. */
final class Assumptions {
    private final Input[] inputs;
    /** Those on fixed paths come first: they can rule a program out without a walk of the heap. */
    private final Shape[] shapes;
    private final Bound[] bounds;

    /** A fact about the objects at a path. */
    private record Shape(Assumption.Kind kind, int path, Class<?>[] classes) {
    }

    /** A fact about a value. {@code slot} is its place among the kernel's inputs, or -1. */
    private record Bound(Input input, int slot, boolean exact, long value) {
    }

    Assumptions(KernelInterface kernel, Access[] paths, ClassNames names) throws Untranslatable {
        inputs = kernel.inputs().toArray(new Input[0]);
        List<Shape> allShapes = new ArrayList<>();
        List<Shape> heapShapes = new ArrayList<>();
        List<Bound> allBounds = new ArrayList<>();
        for (Assumption assumption : kernel.assumptions()) {
            if (assumption.kind() == Assumption.Kind.EQUALS || assumption.kind() == Assumption.Kind.AT_MOST) {
                allBounds.add(bound(assumption, paths[assumption.input().path()]));
            } else {
                Shape shape = new Shape(assumption.kind(), assumption.path(), names.requireAll(assumption.classes()));
                (paths[shape.path()].inHeap() ? heapShapes : allShapes).add(shape);
            }
        }
        allShapes.addAll(heapShapes);
        shapes = allShapes.toArray(new Shape[0]);
        bounds = allBounds.toArray(new Bound[0]);
    }

    /** Returns the kernel's inputs, or null if an assumption does not hold. */
    long[] checkedInputs(Snapshot snapshot) throws ReflectiveOperationException {
        if (!shapesHold(snapshot)) {
            return null;
        }
        long[] values = new long[inputs.length];
        for (int slot = 0; slot < values.length; slot++) {
            values[slot] = snapshot.value(inputs[slot]);
        }
        for (Bound bound : bounds) {
            long value = bound.slot() < 0 ? snapshot.value(bound.input()) : values[bound.slot()];
            if (bound.exact() ? value != bound.value() : value < 0 || value > bound.value()) {
                return null;
            }
        }
        return values;
    }

    /** Reads again where the views start, now that they have been laid out. */
    void updateStarts(Snapshot snapshot, long[] values) throws ReflectiveOperationException {
        for (int slot = 0; slot < values.length; slot++) {
            Input input = inputs[slot];
            if (input.kind() == Input.Kind.VIEW && ViewQuestion.of(input.dimension()) == ViewQuestion.START) {
                values[slot] = snapshot.value(input);
            }
        }
    }

    /** Returns the keys of the values that the code is specialised on and that differ, if nothing else does. */
    List<String> changedValues(Snapshot snapshot) throws ReflectiveOperationException {
        List<String> keys = new ArrayList<>();
        if (shapesHold(snapshot)) {
            for (Bound bound : bounds) {
                if (bound.exact() && bound.input().kind() != Input.Kind.VIEW
                        && snapshot.value(bound.input()) != bound.value()) {
                    keys.add(snapshot.paths()[bound.input().path()].key(bound.input()));
                }
            }
        }
        return keys;
    }

    private Bound bound(Assumption assumption, Access path) {
        Input input = assumption.input();
        int slot = inputs.length - 1;
        while (slot >= 0 && !inputs[slot].sameAs(input)) {
            slot--;
        }
        long value = path.primitive() == Primitive.FLOAT ? assumption.value() & 0xFFFF_FFFFL : assumption.value();
        return new Bound(input, slot, assumption.kind() == Assumption.Kind.EQUALS, value);
    }

    private boolean shapesHold(Snapshot snapshot) throws ReflectiveOperationException {
        for (Shape shape : shapes) {
            if (!holds(shape, snapshot)) {
                return false;
            }
        }
        return true;
    }

    private static boolean holds(Shape shape, Snapshot snapshot) throws ReflectiveOperationException {
        int path = shape.path();
        return switch (shape.kind()) {
            case NULL -> snapshot.classes(path).isEmpty();
            case NON_NULL, NO_NULLS -> !snapshot.hasNull(path);
            case IS_RECEIVER -> snapshot.hasReceiver(path);
            case NOT_RECEIVER -> !snapshot.hasReceiver(path);
            case CLASSES -> hasOnly(shape.classes(), snapshot, path);
            case GRID -> snapshot.gridRows(path) != null;
            case EQUALS, AT_MOST -> throw new IllegalStateException(shape.kind() + " is about a value");
        };
    }

    private static boolean hasOnly(Class<?>[] allowed, Snapshot snapshot, int path)
            throws ReflectiveOperationException {
        if (!snapshot.paths()[path].inHeap()) {
            Object object = snapshot.object(path);
            return object == null || ClassNames.indexOf(allowed, object.getClass()) >= 0;
        }
        for (Class<?> type : snapshot.classes(path)) {
            if (ClassNames.indexOf(allowed, type) < 0) {
                return false;
            }
        }
        return true;
    }
}
