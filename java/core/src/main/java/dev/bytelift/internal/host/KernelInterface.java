package dev.bytelift.internal.host;

import java.util.List;

/**
 * The host's part of the translator's kernel interface. The types mirror those of {@code bytelift/interface/host.hpp}
 * and {@code kernel_interface.hpp}, which explain them; enum constants are in the same order.
 */
record KernelInterface(String functionName, List<HostPath> paths, List<Input> inputs, List<Assumption> assumptions,
        List<Buffer> buffers, List<String> heapClasses, List<String> initializedClasses, List<Site> failureSites,
        List<Site> printSites, List<AtomicUse> atomicUses, List<String> handOverPoints, List<String> gaps,
        boolean usesGroup, Recipe storedObject) {

    record HostPath(Kind kind, int parent, String owner, String name, String descriptor) {
        enum Kind { RECEIVER, ARGUMENT, STATIC, FIELD, POOLED, ELEMENT, ANY_FIELD, INDEXED }
    }

    record Input(Kind kind, int path, int dimension) {
        enum Kind { VALUE, LENGTH, CAPACITY, IS_NULL, HANDLE, FIRST_ELEMENT, VIEW, FIRST_PASS }

        /** Like {@code equals}, whose first call would spend tens of milliseconds linking. */
        boolean sameAs(Input other) {
            return kind == other.kind && path == other.path && dimension == other.dimension;
        }
    }

    record Assumption(Kind kind, int path, Input input, long value, List<String> classes) {
        enum Kind { NULL, NON_NULL, IS_RECEIVER, NOT_RECEIVER, CLASSES, NO_NULLS, GRID, EQUALS, AT_MOST }
    }

    record Buffer(Kind kind, boolean local, Primitive element, String name, int[] paths, String owner, String field,
            boolean mayWrite) {
        enum Kind {
            ARRAY, GRID, ROWS, DIRECT, STATIC_FIELD, COLUMN, CLASS_IDS, STARTS, LENGTHS, ELEMENTS, PRINT_LOG, RESULT,
            HAND_OVER_RECORD, HAND_OVER_MARKS, STORED_OBJECTS
        }
    }

    record Recipe(Kind kind, Primitive type, int index, String owner, String text, String descriptor,
            List<Recipe> parts) {
        enum Kind { NULL, TEXT, OPERAND, HOST, HEAP_OBJECT, CONCAT, ARRAY, CALL, CHOICE, BAD_CAST, OBJECT }
    }

    record AtomicUse(Kind kind, int path) {
        enum Kind { OBSERVE, SET, ADD, MIN, MAX, AND, OR, XOR }
    }

    record Frame(String className, String method, String file, int line) {
    }

    record Site(Recipe recipe, int operandCount, List<Frame> stack) {
    }
}
