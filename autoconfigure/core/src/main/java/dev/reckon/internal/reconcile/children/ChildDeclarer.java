package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonObject;
import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.Children;
import dev.reckon.Credential;
import dev.reckon.Ref;
import dev.reckon.Roll;
import dev.reckon.TerminalException;
import dev.reckon.internal.cluster.Edits;
import dev.reckon.internal.decide.Mode;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.reconcile.roll.DeclaredRoll;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1Secret;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Gathers the order and options of a declaration, and hands it on. Immutable, so it can be reused. */
final class ChildDeclarer implements Children {
    private final Declarations declarations;
    private final List<DeclaredChild<?>> needs;
    private final Set<ChildOption> options;
    private final String restartDigest;
    // The mode of a child that is given as an object.
    private final Mode plain;

    ChildDeclarer(
            Declarations declarations,
            List<DeclaredChild<?>> needs,
            Set<ChildOption> options,
            String restartDigest,
            Mode plain) {
        this.plain = plain;
        this.restartDigest = restartDigest;
        this.declarations = declarations;
        this.needs = needs;
        this.options = options;
    }

    @Override
    public ChildDeclarer after(Collection<? extends Child<?>> more) {
        List<DeclaredChild<?>> all = new ArrayList<>(needs);
        for (Child<?> need : more) {
            if (!(need instanceof DeclaredChild<?> declared) || !declarations.isOfThisPass(declared)) {
                throw new TerminalException("after(...) was given " + need
                        + ", which this pass has not declared. Pass it what apply or once returned.");
            }
            all.add(declared);
        }
        return new ChildDeclarer(declarations, all, options, restartDigest, plain);
    }

    @Override
    public Children with(ChildOption... more) {
        Set<ChildOption> all = new HashSet<>(options);
        Collections.addAll(all, more);
        return new ChildDeclarer(declarations, needs, all, restartDigest, plain);
    }

    @Override
    public <T extends KubernetesObject> Child<T> apply(String name, T child) {
        Ref ref = new Ref(Ref.of(child).namespace(), name);
        declarations.lendTo(child);
        return declare(Edits.classOf(child), KindId.of(child), ref, () -> child, plain);
    }

    @Override
    public <T extends KubernetesObject> Child<T> apply(Class<T> kind, Ref ref, Supplier<T> child) {
        return declare(kind, KindId.of(kind), ref, child, Mode.WHILE_NEEDS_ARE_READY);
    }

    @Override
    public <T extends KubernetesObject> Child<T> once(Class<T> kind, Ref ref, Supplier<T> child) {
        return declare(kind, KindId.of(kind), ref, child, Mode.ONCE);
    }

    @Override
    public Child<V1Job> runOnce(Ref ref, Supplier<V1Job> job) {
        return declare(V1Job.class, KindId.JOB, ref, job, Mode.RUN_ONCE);
    }

    @Override
    public Credential credential(String secretName) {
        return declarations.credential(new Declaration<>(
                V1Secret.class,
                KindId.SECRET,
                declarations.places.place(V1Secret.class, KindId.SECRET, new Ref("", secretName)),
                V1Secret::new,
                Mode.ALWAYS,
                needs,
                options,
                ""));
    }

    @Override
    public Children restartingOn(KubernetesObject... inputs) {
        String digest = restartDigest;
        for (KubernetesObject input : inputs) {
            digest = RestartDigest.with(digest, input);
        }
        return new ChildDeclarer(declarations, needs, options, digest, plain);
    }

    @Override
    public Children restartingOn(Child<?>... inputs) {
        ChildDeclarer ordered = after(Arrays.asList(inputs));
        KubernetesObject[] stored = Stream.of(inputs)
                .map(input -> ((DeclaredChild<?>) input).decoded())
                .flatMap(Optional::stream)
                .toArray(KubernetesObject[]::new);
        // Pods that restarted now could not mount what is missing.
        Mode mode = stored.length < inputs.length ? Mode.WHILE_NEEDS_ARE_READY : plain;
        return new ChildDeclarer(declarations, ordered.needs, options, restartDigest, mode).restartingOn(stored);
    }

    @Override
    public <T extends KubernetesObject> List<Child<T>> applyAll(Collection<T> children) {
        declarations.places.expect(children.stream().filter(Bundle::isApplied).toList());
        return Bundle.apply(this, List.copyOf(children), declarations::leftOutHook);
    }

    @Override
    public Roll roll(String group, Collection<V1Pod> members) {
        DeclaredRoll roll = declarations.roll(group);
        KindId kind = KindId.of(V1Pod.class);
        for (V1Pod pod : members) {
            declarations.lendTo(pod);
            Declaration<V1Pod> member = new Declaration<>(
                    V1Pod.class,
                    kind,
                    declarations.places.place(V1Pod.class, kind, Ref.of(pod)),
                    () -> pod,
                    Mode.MEMBER,
                    needs,
                    options,
                    "");
            JsonObject body = declarations.build(member);
            body.remove("status");
            roll.members.declare(member, body, restartDigest);
        }
        return roll;
    }

    private <T extends KubernetesObject> Child<T> declare(
            Class<T> type, KindId kind, Ref ref, Supplier<T> builder, Mode mode) {
        return declarations.declare(new Declaration<>(
                type, kind, declarations.places.place(type, kind, ref), builder, mode, needs, options, restartDigest));
    }
}
