package dev.reckon.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.reckon.ClusterException;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.client.MemoryCluster;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.Reconciliation;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.reconcile.record.RecordKeys;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Texts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs passes over a {@link PlannedCluster}, one for each resource and then those that their writes would cause. */
final class Planner {
    private static final int MOST_ROUNDS = 20;
    private static final long PROGRESS_EVERY = Duration.ofSeconds(2).toNanos();

    private final PlannedCluster planned;
    private final KubeCluster cluster;
    private final Settings settings;
    private final PlanRequest request;
    private final Consumer<String> progress;
    private final RecordKeys keys;
    private final Journal given;
    private final Map<Reconciliation, Map<ObjectKey, PlannedPass>> passes = new LinkedHashMap<>();
    private final Consequences consequences = new Consequences();
    private long reportedAt;

    Planner(PlannedCluster planned, Settings settings, PlanRequest request, Consumer<String> progress) {
        this.planned = planned;
        this.cluster = planned.cluster();
        this.settings = settings;
        this.request = request;
        this.progress = progress;
        this.keys = RecordKeys.forReading(cluster, settings);
        this.given = new Journal(settings.harmlessSecretKeys());
        this.reportedAt = cluster.clocks().nanos();
    }

    /** The caches must have been started. */
    PlanReport run(List<Reconciliation> reconcilers) {
        planned.recording(
                given, () -> WhatIf.apply(request, settings.reconcilers().keySet(), cluster, given));
        reconcilers.stream()
                .filter(each -> request.covers(each.feeds().spec()) && isPlannable(each))
                .forEach(each -> passes.put(each, new TreeMap<>()));
        settings.reconcilers().keySet().stream()
                .filter(request::covers)
                .flatMap(spec -> spec.classes().stream())
                .map(KindId::info)
                .filter(kind -> !kind.id().isBuiltIn())
                .distinct()
                .forEach(new CrdUpgrade(cluster, given)::check);
        boolean more = true;
        for (int round = 0; more && round < MOST_ROUNDS; round++) {
            more = false;
            for (Reconciliation each : passes.keySet()) {
                more |= planAll(each, round == 0);
                consequences.wake(passes);
            }
        }
        List<ResourcePlan> resources = passes.values().stream()
                .flatMap(each -> each.values().stream())
                .map(PlannedPass::finish)
                .toList();
        if (more) {
            note(
                    Note.Type.UNKNOWN,
                    "The passes still change something after " + MOST_ROUNDS + " rounds.",
                    Note.ANYTHING);
        }
        if (resources.isEmpty() && !(request.name() + request.namespace()).isEmpty()) {
            note(Note.Type.SKIPPED, "No resource matches. Check the name and the namespace.", Note.ANYTHING);
        }
        planned.outside
                .changes(null)
                .forEach(change -> note(
                        Note.Type.UNKNOWN,
                        "Outside any pass, the application would " + Texts.lower(change.action()) + " "
                                + change.object() + ".",
                        Note.ANYTHING.stream().filter(change::touches).collect(Collectors.toSet())));
        planned.guard
                .caught()
                .forEach(call -> note(
                        Note.Type.UNKNOWN,
                        "The application's own request " + call.method() + " " + call.path() + " was not carried out.",
                        Note.ANYTHING));
        return new PlanReport(
                resources,
                given.changes(null),
                Stream.concat(given.notes().stream(), planned.outside.notes().stream())
                        .toList());
    }

    private boolean isPlannable(Reconciliation reconciliation) {
        OperatorSpec spec = reconciliation.feeds().spec();
        if (!spec.plannable() && !SelfContained.is(spec.type())) {
            note(
                    Note.Type.SKIPPED,
                    "The reconciler " + spec.name()
                            + " may reach outside the cluster, and has not opted in. Set plannable = true in its @Operator, once it leaves the outside alone when Pass.isPlan says so.",
                    Note.ANYTHING);
            return false;
        }
        Feed primaries = reconciliation.feeds().primary();
        try {
            primaries.list();
            return true;
        } catch (ClusterException failure) {
            boolean absent = primaries.absence() != null;
            note(
                    absent ? Note.Type.UNKNOWN : Note.Type.FAILED,
                    "The reconciler " + spec.name() + (absent ? " has no resources to plan. " : " was not planned. ")
                            + failure.getMessage(),
                    Note.ANYTHING);
            return false;
        }
    }

    /** Returns whether any resource was due. */
    private boolean planAll(Reconciliation reconciliation, boolean first) {
        Map<ObjectKey, PlannedPass> known = requireNonNull(passes.get(reconciliation));
        List<StoredObject> manifests = given.states();
        List<PlannedPass> due = new ArrayList<>();
        for (StoredObject primary : reconciliation.feeds().primary().peekAll()) {
            PlannedPass pass = known.get(primary.key());
            if (request.covers(primary.ref())
                    && (first || (pass == null ? MemoryCluster.wrote(primary) : pass.isDue(primary)))) {
                due.add(known.computeIfAbsent(primary.key(), key -> {
                    Journal journal = new Journal(settings.harmlessSecretKeys());
                    manifests.forEach(journal::redact);
                    return new PlannedPass(reconciliation, keys, key, journal, consequences);
                }));
            }
        }
        runAll(reconciliation.feeds().spec(), due);
        return !due.isEmpty();
    }

    private void runAll(OperatorSpec spec, List<PlannedPass> due) {
        Settings.Tuning tuning = requireNonNull(settings.reconcilers().get(spec));
        ExecutorService workers = Executors.newFixedThreadPool(tuning.workers(), job -> {
            Thread thread = new Thread(job, "reckon-plan");
            thread.setDaemon(true);
            return thread;
        });
        try {
            List<Future<?>> running = due.stream()
                    .<Future<?>>map(pass -> workers.submit(() -> planned.recording(pass.journal(), pass::run)))
                    .toList();
            for (int i = 0; i < due.size(); i++) {
                await(running.get(i), due.get(i).journal(), tuning.passTimeout());
                if (cluster.clocks().nanos() - reportedAt > PROGRESS_EVERY) {
                    reportedAt = cluster.clocks().nanos();
                    progress.accept("Planned " + (i + 1) + " of " + due.size() + " resources of " + spec.name() + ".");
                }
            }
        } finally {
            workers.shutdownNow();
        }
    }

    private static void await(Future<?> pass, Journal journal, Duration limit) {
        try {
            pass.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            pass.cancel(true);
            journal.note(Note.Type.FAILED, Verdict.timedOut(limit, "").message(), Note.ANYTHING);
        } catch (ExecutionException e) {
            journal.note(Note.Type.FAILED, String.valueOf(e.getCause()), Note.ANYTHING);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("The plan was interrupted.", e);
        }
    }

    private void note(Note.Type type, String text, Set<Concern> hides) {
        given.note(type, text, hides);
    }
}
