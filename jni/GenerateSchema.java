import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Writes the C++ side of all that Java and C++ must agree on, from the Java sources: the prototypes of the native
 * methods, and what the annotations {@code Mirrors} and {@code Layout} describe.
 *
 * <pre>java GenerateSchema.java SOURCE_FOLDER OUTPUT_FOLDER</pre>
 */
public final class GenerateSchema {
    private static final String NOTICE = "// Generated from the Java sources by jni/GenerateSchema.java.\n";

    private final StringBuilder prototypes = new StringBuilder();
    private final StringBuilder schema = new StringBuilder();

    private GenerateSchema() {
    }

    public static void main(String[] arguments) throws IOException {
        GenerateSchema generator = new GenerateSchema();
        for (CompilationUnitTree file : parse(Path.of(arguments[0]))) {
            for (Tree declaration : file.getTypeDecls()) {
                if (declaration instanceof ClassTree type) {
                    generator.addType(type, file.getPackageName().toString().replace('.', '/') + "/");
                }
            }
        }
        update(Path.of(arguments[1], "native_methods.inc"), NOTICE + generator.prototypes);
        update(Path.of(arguments[1], "schema.inc"), NOTICE + generator.schema);
    }

    private static Iterable<? extends CompilationUnitTree> parse(Path folder) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        try (Stream<Path> all = Files.walk(folder)) {
            List<Path> sources = all.filter(path -> path.toString().endsWith(".java")).sorted().toList();
            return ((JavacTask) compiler.getTask(null, files, null, null, null,
                    files.getJavaFileObjectsFromPaths(sources))).parse();
        }
    }

    /** An unchanged file keeps its time, so that most Java edits compile no C++. */
    private static void update(Path file, String text) throws IOException {
        if (!Files.exists(file) || !Files.readString(file).equals(text)) {
            Files.writeString(file, text);
        }
    }

    private void addType(ClassTree type, String prefix) {
        String name = prefix + type.getSimpleName();
        String mirrored = attribute(type.getModifiers(), "Mirrors", "value");
        String layout = attribute(type.getModifiers(), "Layout", "value");
        if (mirrored != null && type.getKind() == Tree.Kind.ENUM) {
            addEnum(type, name, mirrored);
        } else if (mirrored != null) {
            addRecord(type, name, mirrored);
        } else if (layout != null) {
            addLayout(type, layout);
        }
        for (Tree member : type.getMembers()) {
            if (member instanceof ClassTree nested) {
                addType(nested, name + "$");
            } else if (member instanceof VariableTree field) {
                addIfMirrored(field, name);
            } else if (member instanceof MethodTree method && has(method.getModifiers(), Modifier.NATIVE)) {
                addPrototype(method, name);
            }
        }
    }

    /** A constant that only Java has is an unknown name, and one that only C++ has is missing from the switch. */
    private void addEnum(ClassTree type, String name, String mirrored) {
        String javaOnly = attribute(type.getModifiers(), "Mirrors", "except");
        StringBuilder cases = new StringBuilder();
        int ordinal = 0;
        for (VariableTree field : fieldsOf(type)) {
            boolean isConstant = field.getInitializer() instanceof NewClassTree created
                    && created.getIdentifier().toString().contentEquals(type.getSimpleName());
            if (isConstant && !field.getName().toString().equals(javaOnly)) {
                String constant = mirrored + "::" + pascalCase(field);
                cases.append("        case %s: return \"%s\";\n".formatted(constant, field.getName()));
                addAssertion("static_cast<int>(" + constant + ") == " + ordinal, name);
            }
            ordinal += isConstant ? 1 : 0;
        }
        addJavaType(name, mirrored, "static const char* nameOf(%s value) {\n        switch (value) {\n%s        }\n"
                .formatted(mirrored, cases) + "        return nullptr;\n    }");
    }

    private void addRecord(ClassTree type, String name, String mirrored) {
        String members = fieldsOf(type).stream().filter(field -> !has(field.getModifiers(), Modifier.STATIC))
                .map(field -> "value." + field.getName()).collect(Collectors.joining(", "));
        addJavaType(name, mirrored,
                "static auto componentsOf(const %s& value) { return std::tie(%s); }".formatted(mirrored, members));
    }

    private void addJavaType(String name, String mirrored, String function) {
        schema.append("""
                template <>
                struct JavaType<%s> {
                    static constexpr const char* kClass = "%s";
                    %s
                };
                """.formatted(mirrored, name, function));
    }

    private void addLayout(ClassTree type, String layout) {
        schema.append("struct %s {\n".formatted(layout));
        for (VariableTree field : fieldsOf(type)) {
            schema.append("    static constexpr int k%s = %s;\n".formatted(pascalCase(field), field.getInitializer()));
        }
        schema.append("};\n");
    }

    private void addIfMirrored(VariableTree field, String owner) {
        String mirrored = attribute(field.getModifiers(), "Mirrors", "value");
        if (mirrored != null) {
            addAssertion(mirrored + " == (" + field.getInitializer() + ")", owner);
        }
    }

    private void addAssertion(String condition, String owner) {
        schema.append("static_assert(%s, \"it differs in %s\");\n".formatted(condition, owner));
    }

    private void addPrototype(MethodTree method, String owner) {
        List<String> parameters = new ArrayList<>(
                List.of("JNIEnv*", has(method.getModifiers(), Modifier.STATIC) ? "jclass" : "jobject"));
        method.getParameters().forEach(parameter -> parameters.add(jniType(parameter.getType())));
        prototypes.append("JNIEXPORT %s JNICALL Java_%s_%s(%s);\n".formatted(jniType(method.getReturnType()),
                owner.replace('/', '_'), method.getName(), String.join(", ", parameters)));
    }

    private static String jniType(Tree type) {
        String name = type.toString().replaceAll("<.*>", "");
        if (name.matches("(boolean|byte|char|short|int|long|float|double)(\\[])?")) {
            return "j" + name.replace("[]", "Array");
        }
        return switch (name) {
            case "void" -> "void";
            case "String" -> "jstring";
            case "Class" -> "jclass";
            default -> name.endsWith("[]") ? "jobjectArray" : "jobject";
        };
    }

    /** Null if the annotation or the attribute is absent. */
    private static String attribute(ModifiersTree modifiers, String annotation, String attribute) {
        for (AnnotationTree each : modifiers.getAnnotations()) {
            for (ExpressionTree argument : each.getArguments()) {
                String name = argument instanceof AssignmentTree named ? named.getVariable().toString() : "value";
                if (each.getAnnotationType().toString().equals(annotation) && name.equals(attribute)) {
                    Tree value = argument instanceof AssignmentTree named ? named.getExpression() : argument;
                    return (String) ((LiteralTree) value).getValue();
                }
            }
        }
        return null;
    }

    private static List<VariableTree> fieldsOf(ClassTree type) {
        return type.getMembers().stream().filter(VariableTree.class::isInstance).map(VariableTree.class::cast).toList();
    }

    private static boolean has(ModifiersTree modifiers, Modifier modifier) {
        return modifiers.getFlags().contains(modifier);
    }

    private static String pascalCase(VariableTree constant) {
        return Stream.of(constant.getName().toString().split("_"))
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT)).collect(Collectors.joining());
    }
}
