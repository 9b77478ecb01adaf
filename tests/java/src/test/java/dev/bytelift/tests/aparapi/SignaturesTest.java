package dev.bytelift.tests.aparapi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.aparapi.Kernel;
import dev.bytelift.tests.host.Jvm;
import dev.bytelift.tests.host.Sources;
import java.io.File;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.Target;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares the drop-in's API with that of the real jars, which are loaded apart and never initialised. */
@Tag("once")
class SignaturesTest {
    private static final Path LIBRARIES = Path.of(System.getProperty("bytelift.test.build"), "lib");
    private static final List<Path> REAL =
            List.of(LIBRARIES.resolve("aparapi.jar"), LIBRARIES.resolve("aparapi-jni.jar"));
    /** The migration page explains each of these. A package or a class stands for all that it holds. */
    private static final Set<String> OMITTED = Set.of(
            "Config$InstructionListener", "Config.instructionListener",
            "Kernel.getMappedMethodName", "Kernel.isMappedMethod", "Kernel.isOpenCLDelegateMethod",
            "Kernel.usesAtomic32", "Kernel.usesAtomic64",
            "device.OpenCLDevice$OpenCLInvocationHandler", "device.OpenCLDevice.getArgs",
            "natives.util.NativeUtils",
            "internal.annotation", "internal.instruction", "internal.model", "internal.reader", "internal.tool",
            "internal.writer",
            "internal.exception.ClassParseException", "internal.exception.CodeGenException",
            "internal.exception.RangeException",
            "internal.jni.KernelArgJNI", "internal.jni.KernelRunnerJNI", "internal.jni.OpenCLJNI",
            "internal.kernel.KernelArg", "internal.kernel.KernelDeviceProfile.onEvent", "internal.kernel.KernelRunner",
            "internal.kernel.PreferencesWrapper",
            "internal.opencl.OpenCLArgDescriptor", "internal.opencl.OpenCLKernel", "internal.opencl.OpenCLMem",
            "internal.opencl.OpenCLLoader.getInstance", "internal.opencl.OpenCLProgram",
            "internal.util.Reflection", "internal.util.UnsafeWrapper");
    private static final int VISIBLE = Modifier.PUBLIC | Modifier.PROTECTED;
    /** The modifiers that decide whether compiled code links. */
    private static final int LINKED = VISIBLE | Modifier.STATIC | Modifier.FINAL | Modifier.ABSTRACT;

    @BeforeEach
    void needsTheRealJars() {
        assumeTrue(Files.exists(REAL.get(0)), "a bundle has only the benchmark's release");
    }

    @Test
    void onlyTheListedMembersAreMissing() throws Exception {
        Set<String> missing = new TreeSet<>();
        int compared = 0;
        URL[] jars = {REAL.get(0).toUri().toURL(), REAL.get(1).toUri().toURL(),
            LIBRARIES.resolve("bench/bcel.jar").toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
            for (Path file : REAL) {
                for (String name : classesIn(file)) {
                    Class<?> real = Class.forName(name, false, loader);
                    if (isVisible(real)) {
                        compared += compare(real, missing);
                    }
                }
            }
        }
        assertEquals(new TreeSet<>(OMITTED),
                new TreeSet<>(missing.stream().map(SignaturesTest::omissionFor).toList()));
        assertTrue(compared > 500, compared + " members");
    }

    private static List<String> classesIn(Path file) throws IOException {
        try (ZipFile jar = new ZipFile(file.toFile())) {
            return jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class"))
                    .map(name -> name.replace(".class", "").replace('/', '.')).toList();
        }
    }

    private static boolean isVisible(Class<?> type) {
        return type == null || (type.getModifiers() & VISIBLE) != 0 && isVisible(type.getEnclosingClass());
    }

    private static String omissionFor(String missing) {
        return OMITTED.stream().filter(whole -> missing.startsWith(whole + ".") || missing.startsWith(whole + "$"))
                .findFirst().orElse(missing);
    }

    @Test
    void aProgramCompiledAgainstTheRealJarRunsUnchanged(@TempDir Path folder) throws IOException {
        Sources.compile(folder, REAL.get(0).toString(), "Old", """
                import com.aparapi.*;
                import com.aparapi.device.*;
                import com.aparapi.internal.kernel.*;

                public class Old {
                    public static void main(String[] args) {
                        final float[] data = {9, 16};
                        final float[] tile_$local$ = new float[2];
                        Kernel kernel = new Kernel() {
                            @Override public void run() {
                                tile_$local$[getLocalId()] = sqrt(data[getGlobalId()]);
                                localBarrier();
                                data[getGlobalId()] = max(tile_$local$[1 - getLocalId()], 0f);
                            }
                        };
                        Device device = KernelManager.instance().bestDevice();
                        kernel.setExplicit(true);
                        kernel.put(data).execute(device.createRange(2, 2)).get(data);
                        switch (kernel.getExecutionMode()) {
                            case AUTO: System.out.println(data[0] + " " + kernel.isRunningCL()); break;
                            default: throw new AssertionError();
                        }
                        System.out.println(kernel.getKernelState().getPassId() + " " + Config.enableProfiling);
                        kernel.dispose();
                    }
                }
                """);
        Jvm child = Jvm.run(Jvm.current(), List.of("-cp", folder + File.pathSeparator + Jvm.classPath(), "Old"));
        assertEquals("4.0 true\n0 false", child.out());
    }

    private static int compare(Class<?> real, Set<String> missing) {
        String name = real.getName().substring("com.aparapi.".length());
        Class<?> ours;
        try {
            ours = Class.forName(real.getName(), false, Kernel.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            missing.add(name);
            return 0;
        }
        if (!header(real).equals(header(ours)) || !supertypes(ours).containsAll(supertypes(real))) {
            missing.add(name + ".<declaration>");
        }
        Set<String> offered = new HashSet<>();
        for (Class<?> level = ours; level != null; level = level.getSuperclass()) {
            members(level).forEach(member -> offered.add(signature(member)));
        }
        List<Member> wanted = members(real);
        for (Member member : wanted) {
            if (!offered.contains(signature(member))) {
                missing.add(name + "." + member.getName());
            }
        }
        return wanted.size();
    }

    private static String header(Class<?> type) {
        Retention retention = type.getAnnotation(Retention.class);
        Target target = type.getAnnotation(Target.class);
        return Modifier.toString(type.getModifiers()) + " " + type.getName() + " " + retention + " " + target;
    }

    /** The platform's native base class is not API. */
    private static Set<String> supertypes(Class<?> type) {
        Set<String> names = new HashSet<>();
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            names.add(level.getName());
            Arrays.stream(level.getInterfaces()).forEach(implemented -> names.add(implemented.getName()));
        }
        names.remove("com.aparapi.internal.jni.OpenCLJNI");
        return names;
    }

    private static List<Member> members(Class<?> type) {
        return Stream.<Member[]>of(type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
                .flatMap(Arrays::stream).filter(member -> (member.getModifiers() & VISIBLE) != 0).toList();
    }

    private static String signature(Member member) {
        String start = Modifier.toString(member.getModifiers() & LINKED) + " " + member.getName();
        if (member instanceof Executable executable) {
            String result = member instanceof Method method ? method.getReturnType().getName() : "";
            return start + Arrays.toString(executable.getParameterTypes()) + result
                    + Arrays.toString(executable.getExceptionTypes());
        }
        return start + " " + ((Field) member).getType().getName();
    }
}
