package dev.reckon.internal.spec;

import dev.reckon.Children;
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
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;
import org.springframework.util.ClassUtils;

/**
 * The calls of a reconciler that its {@code @Operator} does not show, as its class files tell. It follows the classes
 * that the reconciler names, as far as they come from the same jar or folder, and does not see behind an interface.
 *
 * @param held the kinds that it gives to {@link Pass#hold}
 * @param claims whether it calls {@link Pass#claim}
 * @param remembers whether it calls {@link Pass#remember}
 * @param actsOutside whether it makes one of the pass's calls for things outside the cluster, or uses a client for SQL
 *     or HTTP
 */
public record UsedCalls(Set<KindId> held, boolean claims, boolean remembers, boolean actsOutside) {
    private static final String PASS = Type.getInternalName(Pass.class);
    private static final Set<String> FOR_THE_OUTSIDE =
            Set.of("claim", "credential", "outside", "outsideChange", "remember");
    private static final Pattern CLIENTS = Pattern.compile(
            "(javax?/sql|java/net/http|org/springframework/(jdbc|web/client|web/reactive/function/client))/.*");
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
        if (!spec.ownsRemotely().isEmpty()) {
            // The Secret of a cluster is held for as long as there are children in it.
            scan.held.add(KindId.SECRET);
        }
        return new UsedCalls(scan.held, scan.claims, scan.remembers, scan.actsOutside);
    }

    private static String placeOf(ClassLoader loader, String name) {
        String place = String.valueOf(loader.getResource(name + ".class")).replace(name + ".class", "");
        // Gradle gives each language of one module a folder, such as classes/kotlin/main.
        return place.replaceFirst("/classes/\\w+/(\\w+)/$", "/classes/$1/");
    }

    private static final class Scan extends ClassVisitor {
        final Deque<String> open = new ArrayDeque<>();
        final Set<KindId> held = new HashSet<>();
        boolean claims;
        boolean remembers;
        boolean actsOutside;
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

        void called(String owner, String method, @Nullable String literal) {
            if (!owner.equals(PASS)) {
                follow(owner);
            } else if (method.equals("hold")) {
                // A class that comes from elsewhere than a literal may be any of them.
                KindId kind = declared.get(literal);
                held.addAll(kind != null ? List.of(kind) : declared.values());
            }
            claims |= owner.equals(PASS) && method.equals("claim");
            remembers |= owner.equals(PASS) && method.equals("remember");
            actsOutside |= (owner.equals(PASS) || owner.equals(Type.getInternalName(Children.class)))
                    ? FOR_THE_OUTSIDE.contains(method)
                    : CLIENTS.matcher(owner).matches();
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String method, String descriptor, String signature, String[] exceptions) {
            return new MethodVisitor(SpringAsmInfo.ASM_VERSION) {
                // The class literals that no call has taken yet, since one call can be an argument of another.
                private final Deque<String> literals = new ArrayDeque<>();

                @Override
                public void visitLdcInsn(Object constant) {
                    if (constant instanceof Type type) {
                        literals.push(type.getInternalName());
                    }
                }

                @Override
                public void visitMethodInsn(
                        int opcode, String owner, String name, String parameters, boolean isInterface) {
                    boolean takesClass =
                            List.of(Type.getArgumentTypes(parameters)).contains(Type.getType(Class.class));
                    called(owner, name, takesClass ? literals.poll() : null);
                }

                @Override
                public void visitInvokeDynamicInsn(
                        String name, String parameters, Handle factory, Object... arguments) {
                    for (Object argument : arguments) {
                        if (argument instanceof Handle reference) {
                            called(reference.getOwner(), reference.getName(), null);
                        }
                    }
                }
            };
        }
    }
}
