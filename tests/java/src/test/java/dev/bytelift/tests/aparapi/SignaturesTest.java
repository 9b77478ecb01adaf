package dev.bytelift.tests.aparapi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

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
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares the drop-in's API with that of the real jar, which is loaded apart and never initialised. */
@Tag("once")
class SignaturesTest {
    private static final Path REAL = Path.of(System.getProperty("bytelift.test.build"), "lib", "bench");
    private static final String COVERED =
            "com/aparapi/((device|exception|annotation|opencl)/)?\\w+(\\$[A-Z]\\w*)*\\.class"
            + "|com/aparapi/internal/(kernel/Kernel(Managers?|Preferences|Profile)|opencl/OpenCLPlatform)"
            + "(\\$[A-Z]\\w*)?\\.class";
    /** The migration page explains each of these. */
    private static final Set<String> OMITTED = Set.of(
            "Config$InstructionListener", "Config.instructionListener",
            "Kernel.getMappedMethodName", "Kernel.isMappedMethod", "Kernel.isOpenCLDelegateMethod",
            "Kernel.usesAtomic32", "Kernel.usesAtomic64",
            "OpenCLDevice$OpenCLInvocationHandler", "OpenCLDevice.getArgs");
    private static final int VISIBLE = Modifier.PUBLIC | Modifier.PROTECTED;
    /** The modifiers that decide whether compiled code links. */
    private static final int LINKED = VISIBLE | Modifier.STATIC | Modifier.FINAL | Modifier.ABSTRACT;

    @Test
    void onlyTheListedMembersAreMissing() throws Exception {
        Set<String> missing = new TreeSet<>();
        int compared = 0;
        URL[] jars = {REAL.resolve("aparapi.jar").toUri().toURL(), REAL.resolve("bcel.jar").toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader());
                ZipFile jar = new ZipFile(REAL.resolve("aparapi.jar").toFile())) {
            for (String file : jar.stream().map(ZipEntry::getName).filter(name -> name.matches(COVERED)).toList()) {
                Class<?> real = Class.forName(file.replace(".class", "").replace('/', '.'), false, loader);
                if ((real.getModifiers() & VISIBLE) != 0) {
                    compared += compare(real, missing);
                }
            }
        }
        assertEquals(new TreeSet<>(OMITTED), missing);
        assertTrue(compared > 500, compared + " members");
    }

    @Test
    void aProgramCompiledAgainstTheRealJarRunsUnchanged(@TempDir Path folder) throws IOException {
        Sources.compile(folder, REAL.resolve("aparapi.jar").toString(), "Old", """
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
        String name = real.getName().substring(real.getPackageName().length() + 1);
        Class<?> ours;
        try {
            ours = Class.forName(real.getName(), false, Kernel.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            missing.add(name);
            return 0;
        }
        assertEquals(header(real), header(ours));
        assertTrue(supertypes(ours).containsAll(supertypes(real)), name + " lacks a supertype");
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
