package dev.bytelift.internal.host;

import dev.bytelift.internal.Mirrors;
import java.util.List;

/**
 * The host's part of the translator's kernel interface. The types mirror those of {@code bytelift/interface/host.hpp}
 * and {@code kernel_interface.hpp}, which explain them.
 */
@Mirrors("KernelInterface")
record KernelInterface(String functionName, List<HostPath> paths, List<Input> inputs, List<Assumption> assumptions,
        List<Buffer> buffers, List<String> heapClasses, List<String> initializedClasses, List<Site> failureSites,
        List<Site> printSites, List<AtomicUse> atomicUses, List<String> handOverPoints, List<String> gaps,
        boolean usesGroup, Recipe storedObject) {

    @Mirrors("HostPath")
    record HostPath(Kind kind, int parent, String owner, String name, String descriptor) {
        @Mirrors("HostPath::Kind")
        enum Kind { RECEIVER, ARGUMENT, STATIC, FIELD, POOLED, ELEMENT, ANY_FIELD, INDEXED }
    }

    @Mirrors("Input")
    record Input(Kind kind, int path, int dimension) {
        @Mirrors("Input::Kind")
        enum Kind { VALUE, LENGTH, CAPACITY, IS_NULL, HANDLE, FIRST_ELEMENT, VIEW, FIRST_PASS }

        /** Like {@code equals}, whose first call would spend tens of milliseconds linking. */
        boolean sameAs(Input other) {
            return kind == other.kind && path == other.path && dimension == other.dimension;
        }
    }

    @Mirrors("Assumption")
    record Assumption(Kind kind, int path, Input input, long value, List<String> classes) {
        @Mirrors("Assumption::Kind")
        enum Kind { NULL, NON_NULL, IS_RECEIVER, NOT_RECEIVER, CLASSES, NO_NULLS, GRID, EQUALS, AT_MOST }
    }

    @Mirrors("Buffer")
    record Buffer(Kind kind, Space space, Primitive element, String name, int[] paths, String owner, String field,
            boolean mayWrite) {
        @Mirrors("Buffer::Kind")
        enum Kind {
            ARRAY, GRID, ROWS, DIRECT, STATIC_FIELD, COLUMN, CLASS_IDS, STARTS, LENGTHS, ELEMENTS, PRINT_LOG, RESULT,
            HAND_OVER_RECORD, HAND_OVER_MARKS, STORED_OBJECTS
        }

        @Mirrors("Buffer::Space")
        enum Space { GLOBAL, CONSTANT, LOCAL }

        boolean local() {
            return space == Space.LOCAL;
        }
    }

    @Mirrors("Recipe")
    record Recipe(Kind kind, Primitive type, int index, String owner, String text, String descriptor,
            List<Recipe> parts) {
        @Mirrors("Recipe::Kind")
        enum Kind { NULL, TEXT, OPERAND, HOST, HEAP_OBJECT, CONCAT, ARRAY, CALL, CHOICE, BAD_CAST, OBJECT }
    }

    @Mirrors("AtomicUse")
    record AtomicUse(Kind kind, int path) {
        @Mirrors("AtomicUse::Kind")
        enum Kind { OBSERVE, SET, ADD, MIN, MAX, AND, OR, XOR }
    }

    @Mirrors("JavaFrame")
    record Frame(String className, String method, String file, int line) {
    }

    @Mirrors("Site")
    record Site(Recipe recipe, int operandCount, List<Frame> stack) {
    }
}
