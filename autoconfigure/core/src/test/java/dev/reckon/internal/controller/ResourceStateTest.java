package dev.reckon.internal.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cluster.UnconfirmedWrite;
import dev.reckon.internal.controller.ResourceState.Event;
import dev.reckon.internal.controller.ResourceState.News;
import dev.reckon.internal.coordination.Leadership;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.Carryover;
import dev.reckon.internal.reconcile.LastEdit;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.Teardown;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.reconcile.children.ChildMemo;
import dev.reckon.internal.reconcile.children.ChildReport;
import dev.reckon.internal.reconcile.entries.StatusEntries;
import dev.reckon.internal.reconcile.outside.OutsideChanges;
import dev.reckon.internal.reconcile.reads.Dependency;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.view.Result;
import dev.reckon.internal.view.State;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ResourceStateTest {
    private static final Clocks CLOCKS = new Clocks(Clock.systemUTC(), () -> 0);
    private static final Verdict READY =
            new Verdict(Result.SUCCESS, State.READY, "Reconciled", "", null, Verdict.Retry.NONE, Duration.ZERO);
    private static final Verdict FAILED = Verdict.of(new IllegalStateException("broken"), new Redactor(), false);

    private final StoredObject first = States.of("a", 1, "data: {key: one}");
    private final ResourceState resource =
            new ResourceState(first, "us", new OwnWrites(), (ResourceListener) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {ResourceListener.class},
                    (proxy, method, arguments) -> null));
    private final Set<Dependency> unread = new HashSet<>();

    private ActivePass begin(long term) {
        return resource.begin(
                first,
                new WorkQueue.Work<>(first.ref(), List.of(), List.of(), 0, 0),
                new Leadership(CLOCKS),
                term,
                CLOCKS);
    }

    private List<Event> end(
            ActivePass pass, Verdict verdict, StoredObject accounted, Carryover carryover, Dependency... reads) {
        PassOutcome outcome = new PassOutcome(
                verdict,
                null,
                false,
                List.of(),
                accounted,
                false,
                List.of(),
                Set.of(reads),
                new ChildReport.All(List.of(), true, 0),
                List.of(),
                OutsideChanges.NONE,
                true,
                carryover);
        return resource.end(pass, verdict, outcome, 0, unread::addAll);
    }

    private News judge(StoredObject before, StoredObject after) {
        return resource.judge(new Event(new Change(before, after), true), false, false);
    }

    @Test
    void ownWriteAndOthersStatusAreNoNewsButAnEditIs() {
        StoredObject written = States.of("a", 2, "data: {key: two}");
        StoredObject withStatus = States.of("a", 3, "data: {key: two}, status: {x: 1}");
        end(begin(1), READY, written, Carryover.NONE);

        assertThat(judge(first, written)).isEqualTo(News.NONE);
        assertThat(judge(written, withStatus)).isEqualTo(News.NONE);
        assertThat(judge(withStatus, States.of("a", 4, "data: {key: three}"))).isEqualTo(News.EDIT);
        assertThat(begin(1).followsEdit()).isTrue();
    }

    @Test
    void eventsAreHeldDuringAPassUpToALimit() {
        Event event = new Event(new Change(null, first), true);
        assertThat(resource.hold(event)).isFalse();
        ActivePass pass = begin(1);

        long held = IntStream.range(0, 5000).filter(i -> resource.hold(event)).count();

        assertThat(held).isEqualTo(ResourceState.MOST_HELD);
        assertThat(end(pass, READY, first, Carryover.NONE)).hasSize(ResourceState.MOST_HELD);
    }

    @Test
    void unconfirmedWritesAreHandedOnWithinATermOnly() {
        Carryover open = new Carryover(
                1,
                List.of(new UnconfirmedWrite(first.kind(), first.ref(), null)),
                PrimaryWriter.NoOps.NONE,
                ChildMemo.NONE,
                Map.of(),
                StatusEntries.Memo.NONE,
                null,
                Map.of(),
                LastEdit.Memo.NONE,
                Teardown.Memo.NONE);
        end(begin(1), READY, first, open);

        ActivePass next = begin(1);
        assertThat(next.input().carryover()).isEqualTo(open);
        end(next, READY, first, open);
        assertThat(begin(2).input().carryover()).isEqualTo(Carryover.NONE);
    }

    @Test
    void failedPassKeepsWhatTheOneBeforeItRead() {
        Dependency read = new Dependency(first.kind(), null, new Ref("", "input"));
        end(begin(1), READY, first, Carryover.NONE, read);

        end(begin(1), FAILED, first, Carryover.NONE);
        assertThat(unread).isEmpty();

        ActivePass retry = begin(1);
        assertThat(retry.isNew(FAILED)).as("a failure that repeats").isFalse();
        end(retry, READY, first, Carryover.NONE);
        assertThat(unread).containsExactly(read);
    }
}
