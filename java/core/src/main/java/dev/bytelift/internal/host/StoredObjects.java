package dev.bytelift.internal.host;

import dev.bytelift.internal.host.KernelInterface.Buffer;
import dev.bytelift.internal.host.KernelInterface.Recipe;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Carries out one launch's assignments to elements of reference arrays, and makes the objects that they name. */
final class StoredObjects {
    private static final int OWNER = 0;

    private final Program program;
    private final Snapshot snapshot;
    /** By operand. */
    private final Object[] columns;
    private final Primitive[] types;
    private final long[] operands;
    private final Map<Identity, Object> made = new HashMap<>();
    private final Map<Recipe, Layout> layouts = new IdentityHashMap<>();

    private record Identity(long item, long number) {
    }

    private record Layout(Class<?> type, Field[] fields, char[] letters) {
    }

    StoredObjects(Program program, Snapshot snapshot, Object[] received) {
        this.program = program;
        this.snapshot = snapshot;
        List<Buffer> buffers = program.kernel().buffers();
        columns = new Object[buffers.size()];
        types = new Primitive[buffers.size()];
        operands = new long[buffers.size()];
        for (int index = 0; index < buffers.size(); index++) {
            if (buffers.get(index).kind() == Buffer.Kind.STORED_OBJECTS) {
                int operand = Integer.parseInt(buffers.get(index).field());
                columns[operand] = received[index];
                types[operand] = buffers.get(index).element();
            }
        }
    }

    void assign() throws ReflectiveOperationException {
        Heap heap = snapshot.heap();
        Recipes recipes = new Recipes(program.names(), snapshot, operands, this);
        for (int handle = 1; handle < heap.size(); handle++) {
            int start = heap.elementStart(handle);
            Object[] array = start < 0 ? new Object[0] : (Object[]) heap.object(handle);
            for (int at = 0; at < array.length; at++) {
                if (((int[]) columns[OWNER])[start + at] != 0) {
                    for (int operand = 0; operand < columns.length && columns[operand] != null; operand++) {
                        operands[operand] = types[operand].load(columns[operand], start + at);
                    }
                    array[at] = recipes.evaluate(program.kernel().storedObject());
                }
            }
        }
    }

    /** The same object for each reference to it. */
    Object objectFor(Recipe recipe, Recipes recipes) throws ReflectiveOperationException {
        Identity identity = new Identity(operands[OWNER], operands[recipe.parts().get(0).index()]);
        // A negative number stands for a box from the JDK's cache.
        if (identity.number() < 0) {
            return recipes.evaluate(recipe.parts().get(1));
        }
        Object object = made.get(identity);
        if (object == null) {
            object = make(recipe, recipes);
            made.put(identity, object);
        }
        return object;
    }

    private Object make(Recipe recipe, Recipes recipes) throws ReflectiveOperationException {
        Layout layout = layoutOf(recipe, recipes);
        Object object = NativeHost.allocate(layout.type());
        for (int at = 0; at < layout.fields().length; at++) {
            Recipe part = recipe.parts().get(1 + at);
            boolean isPrimitive = part.kind() == Recipe.Kind.OPERAND;
            NativeHost.initializeField(object, layout.fields()[at], layout.letters()[at],
                    isPrimitive ? operands[part.index()] : 0, isPrimitive ? null : recipes.evaluate(part));
        }
        return object;
    }

    private Layout layoutOf(Recipe recipe, Recipes recipes) throws ReflectiveOperationException {
        Layout layout = layouts.get(recipe);
        if (layout == null) {
            String[] names = recipe.text().isEmpty() ? new String[0] : recipe.text().split(";");
            layout = new Layout(recipes.load(recipe.owner()), new Field[names.length], new char[names.length]);
            for (int at = 0; at < names.length; at++) {
                int dot = names[at].lastIndexOf('.');
                layout.fields()[at] = recipes.load(names[at].substring(0, dot))
                        .getDeclaredField(names[at].substring(dot + 1));
                layout.letters()[at] = layout.fields()[at].getType().descriptorString().charAt(0);
            }
            layouts.put(recipe, layout);
        }
        return layout;
    }
}
