package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.OwnerMark;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Question;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** Gathers what the rules have to know of a declared child: from its declaration, the caches and the server. */
final class ChildFacts {

    private final KubeCluster cluster;
    private final TrackedReads reads;

    private final PrimaryWriter primary;
    private final Ownership ownership;

    private final Supplier<Set<String>> siblings;
    private final ApplyMemo memo;

    ChildFacts(Site site, PrimaryWriter primary, ChildFinder finder, ApplyMemo memo) {
        this.cluster = site.cluster();
        this.reads = site.reads();

        this.primary = primary;
        this.ownership = site.ownership();

        this.siblings = SingletonSupplier.of(() -> finder.all().stream()
                .map(each -> Needs.mark(each.key(), ownership.owner().ref()))
                .collect(Collectors.toSet()));
        this.memo = memo;
    }

    /** Returns what has a child's name, from the server if the caches have just proved to be behind. */
    @Nullable
    StoredObject holder(DeclaredChild<?> child, boolean live) {
        return live ? cluster.caches().readLive(child.kind, child.ref) : reads.holderOf(child.kind, child.ref);
    }

    Found found(
            DeclaredChild<?> child,
            @Nullable StoredObject holder,
            @Nullable DesiredState desired,
            @Nullable Decision ended) {
        boolean applied = holder != null
                && desired != null
                && (memo.isApplied(child.key, desired.against(holder)) || desired.isMetBy(holder, ownership.manager()));
        boolean foreign = holder != null && !ownership.isOurs(holder) && memo.hasHadAnotherOwner(holder);
        return new Found(
                holder,
                applied,
                memo.isResync(),
                needsWhenWritten(child, holder, applied || desired == null ? null : desired.body()),
                foreign,
                ended,
                Found.Learnt.NOTHING);
    }

    /** Answers a question about the object that has a child's name, unless only a write can. */
    Question.Answer answer(Question question, StoredObject holder) {
        return switch (question) {
            case PRIMARY_IS_ALIVE, PRIMARY_IS_CURRENT -> {
                primary.confirmAlive(question == Question.PRIMARY_IS_CURRENT);
                yield Question.Answer.YES;
            }

            case MARKED_OWNER_EXISTS -> markedOwnerExists(holder);
            case COULD_BE_CREATED, MAY_WRITE_NOW ->
                throw new IllegalArgumentException("It takes a dry run of a write.");
        };
    }

    /** Watches a child's name, so that its holder's end wakes the primary. Returns false if the holder has changed. */
    boolean watchName(DeclaredChild<?> child, StoredObject holder) {
        reads.track(child.kind, child.ref);
        StoredObject labelled = reads.child(child.kind, child.ref);
        StoredObject watched = labelled != null ? labelled : reads.byName(child.kind, child.ref);
        return watched != null && watched.uid().equals(holder.uid()) && !ownership.isOurs(watched);
    }

    /**
     * Watches the name of a child that has vanished, so that its return wakes the primary. Returns false if it is back.
     */
    boolean awaitName(DeclaredChild<?> child) {
        boolean vacant = reads.byName(child.kind, child.ref) == null;
        if (vacant) {
            memo.await(child.key);
        }
        return vacant;
    }

    boolean wasAwaited(DeclaredChild<?> child) {
        return memo.wasAwaited(child.key);
    }

    private Needs needsWhenWritten(DeclaredChild<?> child, @Nullable StoredObject state, @Nullable JsonObject body) {
        Ref owner = ownership.owner().ref();
        Set<String> current = new HashSet<>();
        child.declaration.needs().forEach(need -> current.add(Needs.mark(need.keyFor(child), owner)));
        return Needs.whenWritten(
                current, state, body, owner, mark -> siblings.get().contains(mark));
    }

    /** An owner counts by its name, because after a restore it has another UID and will take the object back. */
    private Question.Answer markedOwnerExists(StoredObject holder) {
        OwnerMark owner = requireNonNull(OwnerMark.storedOn(holder));
        String apiVersion = holder.annotations().get(Marks.OWNER_API_VERSION);
        KindId marked = apiVersion == null ? null : KindId.parse(apiVersion, owner.kind());
        for (OperatorSpec spec : cluster.caches().reconcilers()) {
            KindId kind = spec.primaryKind();
            if (kind.is(marked == null ? kind.group() : marked.group(), owner.kind())) {
                StoredObject living = reads.byName(kind, owner.ref());
                return living == null || living.uid().equals(ownership.owner().uid())
                        ? Question.Answer.NO
                        : Question.Answer.YES;
            }
        }
        if (marked == null) {
            return Question.Answer.UNKNOWN;
        }
        try {
            KindId served = cluster.discovery().lookUp(marked.apiVersion(), marked.name());
            if (served == null) {
                return Question.Answer.UNKNOWN;
            }
            cluster.transport()
                    .send(Call.get(cluster.discovery().resource(served), owner.ref())
                            .optional());
            return Question.Answer.YES_FOR_NOW;
        } catch (ApiFailure failure) {
            return failure.is(ApiFailure.Meaning.GONE) ? Question.Answer.NO : Question.Answer.UNKNOWN;
        }
    }
}
