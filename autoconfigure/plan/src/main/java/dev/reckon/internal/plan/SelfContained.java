package dev.reckon.internal.plan;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.asm.ClassReader;

/**
 * Proves from its class files that a reconciler can act only through its pass, so that a plan may run it unasked. It is
 * given no collaborator, and all the code that it reaches is its own, Reckon's API, the models, or a part of the JDK
 * that only computes. What cannot be proven counts as false.
 */
final class SelfContained {
    private static final int CONSTANT_CLASS = 7;
    private static final int MOST_CLASSES = 200;
    private static final Pattern HARMLESS = Pattern.compile(
            "dev/reckon/(Pass|Children|Child|ChildOption|Credential|Remote|Roll|Reconciler|CleanUp|Setup|CustomResource|Untyped|Ref|Overlay|Resources|RetryAfter|TerminalException)(\\$.*)?"
                    + "|io/kubernetes/client/(openapi/models|common|custom)/[^/]+|org/slf4j/[^/]+"
                    + "|java/(time|math|text|nio/charset|util/(function|stream|regex))/.+"
                    + "|java/util/(?!Timer|ServiceLoader|Formatter)[^/]+"
                    + "|java/lang/(?!System|Runtime$|Process|Thread|Class|Module)[^/]+"
                    + "|java/lang/(runtime/.+|invoke/(LambdaMetafactory|StringConcatFactory|MethodHandles.*))");

    private SelfContained() {}

    static boolean is(Class<?> reconciler) {
        Set<String> seen = new HashSet<>(Set.of(reconciler.getName().replace('.', '/')));
        Deque<String> open = new ArrayDeque<>(seen);
        try {
            for (Class<?> type = reconciler; type != null; type = type.getSuperclass()) {
                if (!Stream.of(type.getDeclaredFields())
                        .allMatch(field -> isStatic(field) || isPlainValue(field.getType()))) {
                    return false;
                }
            }
            while (!open.isEmpty()) {
                String name = open.remove();
                Class<?> type = Class.forName(name.replace('/', '.'), false, reconciler.getClassLoader());
                // Whoever can set a static field can put a collaborator there.
                if (type.getModule().isNamed()
                        || seen.size() > MOST_CLASSES
                        || Stream.of(type.getDeclaredFields())
                                .anyMatch(field -> isStatic(field) && !Modifier.isFinal(field.getModifiers()))) {
                    return false;
                }
                namedBy(type).stream()
                        .filter(other -> !HARMLESS.matcher(other).matches() && seen.add(other))
                        .forEach(open::add);
            }
            return true;
        } catch (IOException | ClassNotFoundException | LinkageError | IllegalArgumentException unknown) {
            return false;
        }
    }

    /** Returns the classes whose members a class uses, and those that it extends or creates. */
    private static List<String> namedBy(Class<?> type) throws IOException {
        try (InputStream file = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            ClassReader reader = new ClassReader(file);
            char[] buffer = new char[reader.getMaxStringLength()];
            return IntStream.range(1, reader.getItemCount())
                    .map(reader::getItem)
                    .filter(at -> at > 0 && reader.readByte(at - 1) == CONSTANT_CLASS)
                    .mapToObj(at -> reader.readUTF8(at, buffer))
                    .filter(name -> !name.startsWith("["))
                    .toList();
        }
    }

    private static boolean isStatic(Field field) {
        return Modifier.isStatic(field.getModifiers());
    }

    private static boolean isPlainValue(Class<?> type) {
        return type.isPrimitive() || type == String.class || type == Duration.class;
    }
}
