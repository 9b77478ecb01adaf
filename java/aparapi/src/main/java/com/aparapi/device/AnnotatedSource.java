package com.aparapi.device;

import com.aparapi.opencl.OpenCL;
import dev.bytelift.internal.source.Proxies;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The OpenCL C that the annotations of an {@link OpenCL} interface give. */
final class AnnotatedSource {
    private static final Map<Class<?>, String> RENAMED_TYPES =
            Map.of(boolean.class, "char", byte.class, "char", char.class, "ushort");

    private AnnotatedSource() {
    }

    /** Whether the method is none of those that {@link OpenCL} itself has. */
    static boolean isKernel(Method method) {
        return !Proxies.isMethodOf(OpenCL.class, method);
    }

    static String of(Class<?> kernels) {
        OpenCL.Source source = kernels.getAnnotation(OpenCL.Source.class);
        OpenCL.Resource resource = kernels.getAnnotation(OpenCL.Resource.class);
        StringBuilder text = new StringBuilder(source == null ? "" : source.value());
        if (resource != null) {
            text.append('\n').append(resource(kernels, resource.value()));
        }
        if (source == null && resource == null) {
            Proxies.abstractMethods(kernels).stream().filter(AnnotatedSource::isKernel)
                    .forEach(method -> text.append(kernelOf(method)));
        }
        return text.toString();
    }

    static String read(InputStream source) {
        try (InputStream stream = Objects.requireNonNull(source, "source")) {
            return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the OpenCL source", e);
        }
    }

    private static String resource(Class<?> kernels, String name) {
        InputStream stream = kernels.getClassLoader().getResourceAsStream(name);
        stream = stream != null ? stream : kernels.getResourceAsStream(name);
        if (stream == null) {
            throw new IllegalArgumentException("the resource " + name + " of " + kernels.getName() + " was not found");
        }
        return read(stream);
    }

    private static String kernelOf(Method method) {
        OpenCL.Kernel body = method.getAnnotation(OpenCL.Kernel.class);
        if (body == null) {
            throw new IllegalArgumentException(Proxies.nameOf(method)
                    + " has no source: give it @Kernel, or give its interface @Source or @Resource");
        }
        List<String> parameters =
                Stream.of(method.getParameters()).skip(1).map(parameter -> declarationOf(method, parameter)).toList();
        return "kernel void " + method.getName() + "(" + String.join(", ", parameters) + ") {\n" + body.value()
                + "\n}\n";
    }

    private static String declarationOf(Method method, Parameter parameter) {
        Class<?> element = parameter.getType().isArray() ? parameter.getType().componentType() : parameter.getType();
        String type = RENAMED_TYPES.getOrDefault(element, element.getName());
        for (Annotation annotation : parameter.getAnnotations()) {
            if (annotation instanceof OpenCL.Arg scalar) {
                return type + " " + scalar.value();
            } else if (annotation instanceof OpenCL.GlobalReadOnly array) {
                return "global " + type + "* " + array.value();
            } else if (annotation instanceof OpenCL.GlobalWriteOnly array) {
                return "global " + type + "* " + array.value();
            } else if (annotation instanceof OpenCL.GlobalReadWrite array) {
                return "global " + type + "* " + array.value();
            } else if (annotation instanceof OpenCL.Local array) {
                return "local " + type + "* " + array.value();
            } else if (annotation instanceof OpenCL.Constant array) {
                return "constant " + type + "* " + array.value();
            }
        }
        throw new IllegalArgumentException("a parameter of " + Proxies.nameOf(method) + ", of type "
                + parameter.getType().getSimpleName() + ", needs an annotation that gives its name in the kernel");
    }
}
