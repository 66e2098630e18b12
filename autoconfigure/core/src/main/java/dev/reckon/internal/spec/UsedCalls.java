package dev.reckon.internal.spec;

import dev.reckon.Pass;
import dev.reckon.internal.model.KindId;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;
import org.springframework.util.ClassUtils;

/**
 * The calls of a reconciler that take more permissions than its {@code @Operator} shows, as its class files tell. It
 * follows the classes that the reconciler names, as far as they come from the same jar or folder, and does not see
 * behind an interface.
 *
 * @param held the kinds that it gives to {@code hold}
 * @param claims whether it calls {@code claim}
 */
public record UsedCalls(Set<KindId> held, boolean claims) {
    private static final String PASS = Type.getInternalName(Pass.class);
    private static final int MOST_CLASSES = 200;

    public static UsedCalls of(OperatorSpec spec) {
        Scan scan = new Scan(spec);
        Class<?> type = ClassUtils.getUserClass(spec.type());
        scan.follow(Type.getInternalName(type));
        String home = placeOf(type.getClassLoader(), Type.getInternalName(type));
        while (!scan.open.isEmpty()) {
            String name = scan.open.remove();
            if (placeOf(type.getClassLoader(), name).equals(home)) {
                try (InputStream file = type.getResourceAsStream("/" + name + ".class")) {
                    ClassReader reader = new ClassReader(file);
                    scan.follow(reader.getSuperName());
                    reader.accept(scan, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
                } catch (IOException | IllegalArgumentException unreadable) {
                    LoggerFactory.getLogger(UsedCalls.class).debug("Cannot read the class {}.", name, unreadable);
                }
            }
        }
        return new UsedCalls(scan.held, scan.claims);
    }

    private static String placeOf(ClassLoader loader, String name) {
        return String.valueOf(loader.getResource(name + ".class")).replace(name + ".class", "");
    }

    private static final class Scan extends ClassVisitor {
        final Deque<String> open = new ArrayDeque<>();
        final Set<KindId> held = new HashSet<>();
        boolean claims;

        private final Set<String> seen = new HashSet<>();
        private final Map<String, KindId> declared = new HashMap<>();

        Scan(OperatorSpec spec) {
            super(SpringAsmInfo.ASM_VERSION);
            spec.classes().forEach(type -> declared.put(Type.getInternalName(type), KindId.of(type)));
        }

        void follow(@Nullable String name) {
            if (name != null
                    && !name.matches("(java|io/kubernetes)/.*|\\[.*")
                    && seen.size() < MOST_CLASSES
                    && seen.add(name)) {
                open.add(name);
            }
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String method, String descriptor, String signature, String[] exceptions) {
            return new MethodVisitor(SpringAsmInfo.ASM_VERSION) {
                private @Nullable KindId lastKind;

                @Override
                public void visitLdcInsn(Object constant) {
                    lastKind = constant instanceof Type type
                            ? declared.getOrDefault(type.getInternalName(), lastKind)
                            : lastKind;
                }

                @Override
                public void visitMethodInsn(
                        int opcode, String owner, String name, String parameters, boolean isInterface) {
                    if (!owner.equals(PASS)) {
                        follow(owner);
                    } else if (name.equals("hold")) {
                        // A class that comes from elsewhere than a literal may be any of them.
                        held.addAll(lastKind != null ? List.of(lastKind) : declared.values());
                    }
                    claims |= owner.equals(PASS) && name.equals("claim");
                }
            };
        }
    }
}
