package dev.bytelift.tests.compatibility;

import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.Target;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a program may rely on in the packages that two jars export, a fact to a line. A larger API has more lines. */
final class JavaApi {
    private static final int VISIBLE = Modifier.PUBLIC | Modifier.PROTECTED;
    private static final int LINKED = VISIBLE | Modifier.STATIC | Modifier.FINAL | Modifier.ABSTRACT;

    private final Set<String> facts = new TreeSet<>();

    private JavaApi() {
    }

    static Set<String> of(Path core, Path dropIn) throws IOException, ClassNotFoundException {
        JavaApi api = new JavaApi();
        URL[] jars = {core.toUri().toURL(), dropIn.toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
            for (ModuleReference module : ModuleFinder.of(core, dropIn).findAll()) {
                api.addModule(module, loader);
            }
        }
        return api.facts;
    }

    private void addModule(ModuleReference module, ClassLoader loader) throws IOException, ClassNotFoundException {
        List<String> exported = module.descriptor().exports().stream().filter(export -> !export.isQualified())
                .map(ModuleDescriptor.Exports::source).toList();
        exported.forEach(name -> facts.add(module.descriptor().name() + " exports " + name));
        try (ModuleReader reader = module.open()) {
            for (String file : reader.list().filter(name -> name.matches(".*/.*\\.class")).toList()) {
                String name = file.substring(0, file.lastIndexOf('.')).replace('/', '.');
                if (exported.contains(name.substring(0, name.lastIndexOf('.')))) {
                    addType(Class.forName(name, false, loader));
                }
            }
        }
    }

    private void addType(Class<?> type) {
        if (!isVisible(type)) {
            return;
        }
        String name = type.getName();
        facts.add(name + " is " + type.toGenericString().replace(" " + name, ""));
        Set<Class<?>> lineage = new LinkedHashSet<>();
        addLineage(type, lineage);
        for (Class<?> level : lineage) {
            if (level != type && level != Object.class && isVisible(level)) {
                facts.add(name + " extends " + level.getName());
            }
            // Inherited members count, so that one may move to a superclass.
            if (level.getClassLoader() == type.getClassLoader()) {
                Stream.<Member[]>of(level.getDeclaredFields(), level.getDeclaredMethods()).flatMap(Arrays::stream)
                        .forEach(member -> addMember(name, member));
            }
        }
        Arrays.stream(type.getDeclaredConstructors()).forEach(constructor -> addMember(name, constructor));
        addDuties(type, lineage);
        if (type.getAnnotation(Retention.class) != null) {
            facts.add(name + " is kept for " + type.getAnnotation(Retention.class).value());
        }
        if (type.getAnnotation(Target.class) != null) {
            Arrays.stream(type.getAnnotation(Target.class).value()).forEach(on -> facts.add(name + " goes on " + on));
        }
    }

    /** One more abstract method would break subclasses, lambdas and the uses of an annotation. */
    private void addDuties(Class<?> type, Set<Class<?>> lineage) {
        List<String> duties = lineage.stream().filter(level -> level.getClassLoader() == type.getClassLoader())
                .flatMap(level -> Arrays.stream(level.getDeclaredMethods()))
                .filter(method -> Modifier.isAbstract(method.getModifiers()) && method.getDefaultValue() == null)
                .filter(method -> (method.getModifiers() & VISIBLE) != 0).map(Method::getName).sorted().toList();
        boolean isImplemented = type.isInterface() ? type.isAnnotation() || duties.size() == 1
                : Modifier.isAbstract(type.getModifiers());
        if (isImplemented) {
            facts.add(type.getName() + " requires only " + duties);
        }
    }

    private void addMember(String owner, Member member) {
        if ((member.getModifiers() & VISIBLE) == 0 || member.isSynthetic()) {
            return;
        }
        String text = Modifier.toString(member.getModifiers() & LINKED) + " ";
        if (member instanceof Executable executable) {
            text += member instanceof Method method ? text(method.getGenericReturnType()) + " " + member.getName()
                    : "new";
            text += "(" + text(executable.getGenericParameterTypes()) + (executable.isVarArgs() ? "...)" : ")");
            text += executable.getExceptionTypes().length == 0 ? "" : " throws " + text(executable.getExceptionTypes());
        } else {
            text += text(((Field) member).getGenericType()) + " " + member.getName();
        }
        facts.add(owner + ": " + text);
    }

    private static void addLineage(Class<?> type, Set<Class<?>> lineage) {
        if (type != null && lineage.add(type)) {
            addLineage(type.getSuperclass(), lineage);
            Arrays.stream(type.getInterfaces()).forEach(implemented -> addLineage(implemented, lineage));
        }
    }

    private static boolean isVisible(Class<?> type) {
        return type == null || (type.getModifiers() & VISIBLE) != 0 && isVisible(type.getEnclosingClass());
    }

    private static String text(Type... types) {
        return Arrays.stream(types).map(Type::getTypeName).collect(Collectors.joining(", "));
    }
}
