package dev.bytelift.internal.host;

import dev.bytelift.internal.NativeLibrary;
import java.util.ArrayList;
import java.util.List;

/**
 * A place where a lambda or a method reference is written.
 *
 * @param method the method that makes it
 * @param offset the instruction that does
 * @param target the method that it calls, as {@link ConstantPool#member} gives it
 */
record LambdaSite(ClassCode code, ClassCode.Body method, int offset, List<String> target) {
    /** One for a lambda, all with the same target for a method reference, and none if the code cannot be read. */
    static List<LambdaSite> of(Class<?> lambda) {
        LambdaClass shown = NativeLibrary.isLoaded() ? LambdaClass.of(lambda) : null;
        ClassCode code = shown == null ? null : CodeUses.codeOf(LambdaClass.hostOf(lambda));
        return code == null ? List.of() : calling(code, shown.callees());
    }

    /** The sites in {@code code} whose target is one of these. */
    static List<LambdaSite> calling(ClassCode code, List<List<String>> targets) {
        ConstantPool pool = code.pool();
        List<LambdaSite> sites = new ArrayList<>();
        for (ClassCode.Body method : code.methods()) {
            // This one makes every serialisable lambda a second time.
            boolean isCopy = pool.text(method.name()).equals("$deserializeLambda$");
            for (Instructions each = new Instructions(method.code()); !isCopy && each.next();) {
                if (each.opcode() != Instructions.INVOKE_DYNAMIC) {
                    continue;
                }
                for (int argument : code.bootstrapArguments().get(pool.reference(each.poolIndex(), 0))) {
                    if (pool.tag(argument) == ConstantPool.METHOD_HANDLE
                            && targets.contains(pool.member(pool.handleTarget(argument)))) {
                        sites.add(new LambdaSite(code, method, each.start(), pool.member(pool.handleTarget(argument))));
                    }
                }
            }
        }
        return sites;
    }

    String methodName() {
        return code.pool().text(method.name());
    }

    String methodDescriptor() {
        return code.pool().text(method.descriptor());
    }

    /** A file and a line, or null if the class has neither. */
    String location() {
        int line = line();
        return code.sourceFile() == null || line == 0 ? null
                : code.sourceFile().concat(":").concat(Integer.toString(line));
    }

    /** Whether its code is in this class, and has no loop and no call but into Math. */
    boolean isStraight() {
        ClassCode.Body body = body();
        boolean isStraight = body != null;
        for (Instructions each = new Instructions(isStraight ? body.code() : new byte[0]); each.next();) {
            for (int jump : each.targets()) {
                isStraight &= jump > each.start();
            }
            boolean isCall = each.opcode() >= Instructions.INVOKE_VIRTUAL
                    && each.opcode() <= Instructions.INVOKE_DYNAMIC;
            isStraight &= !isCall || each.opcode() != Instructions.INVOKE_DYNAMIC
                    && code.pool().member(each.poolIndex()).get(0).equals("java/lang/Math");
        }
        return isStraight;
    }

    /** Null for a method reference. */
    private ClassCode.Body body() {
        for (ClassCode.Body body : code.methods()) {
            if (target.get(1).contains("lambda$") && code.pool().text(body.name()).equals(target.get(1))) {
                return body;
            }
        }
        return null;
    }

    /** The making instruction has its statement's first line, and a block's code the line after its arrow. */
    private int line() {
        int statement = method.lineAt(offset);
        ClassCode.Body body = body();
        int first = body == null ? statement : body.lineAt(0);
        return first == statement + 1 && body.lineAt(body.code().length) > first ? statement : first;
    }
}
