package dev.reckon.internal.reconcile;

import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.CurrentPass;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.LentParts;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.reconcile.children.Announcer;
import dev.reckon.internal.reconcile.children.Caller;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.children.Owner;
import dev.reckon.internal.reconcile.children.PassGuard;
import dev.reckon.internal.reconcile.children.Site;
import dev.reckon.internal.reconcile.entries.StatusEntries;
import dev.reckon.internal.reconcile.outside.Claims;
import dev.reckon.internal.reconcile.outside.Effects;
import dev.reckon.internal.reconcile.outside.Outside;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.record.PrimaryRecord;
import dev.reckon.internal.reconcile.record.Remembered;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs one pass: it confirms the writes that the last one left open, has the work done, and writes how that ended. */
public final class PassExecutor {
    private final TypedReconciler<?> reconciler;
    private final OperatorSpec spec;
    private final PassInput input;
    private final Consumer<WriteResult> onWrite;
    private final List<WriteResult> results = new ArrayList<>();
    private final PassUsage usage = new PassUsage();
    private final Redactor redactor;
    private final PrimaryWriter primary;
    private final PrimaryRecord record;
    private final Site site;
    private final Owner owner;
    private final Caller caller;
    private final Family children;
    private final Remembered remembered;
    private final StatusEntries entries;
    private final DefaultPass pass;

    private final ReconcileCall reconcile;
    private final LastEdit lastEdit;
    private final Teardown teardown;
    private final PassEnding ending;

    PassExecutor(Reconciliation shared, PassInput input, PassGuard guard, Consumer<WriteResult> onWrite) {
        Carryover previous = input.carryover();
        KubeCluster cluster = shared.cluster();
        this.reconciler = shared.reconciler();
        this.spec = shared.feeds().spec();
        this.input = input;
        this.onWrite = onWrite;
        this.redactor = new Redactor(shared.settings().harmlessSecretKeys());
        ObjectWriter writer = cluster.writer(Marks.manager(spec.name()), guard, this::wrote, previous.unconfirmed());
        this.primary = new PrimaryWriter(
                cluster,
                writer,
                spec,
                previous.noOps().unlessStale(input.resync(), cluster.clocks().nanos()),
                input.primary());
        TrackedReads reads = new TrackedReads(shared.feeds(), input.primary().ref());
        this.record = new PrimaryRecord(primary, reads, shared.keys(), guard, previous.record(), input.resync());
        this.site = Site.home(cluster, writer, reads, record, new Ownership(spec, input.primary()));
        this.owner = Owner.of(cluster, writer, reads, primary, record, shared.places());
        Settings.Records records = shared.settings().records();
        Claims.Leases leases = new Claims.Leases(
                cluster,
                writer,
                records == null ? null : records.namespace(),
                shared.effects() == Effects.RUN,
                input.startup() || input.resync());
        this.caller = new Caller(
                guard,
                new Outside(
                        shared.effects(),
                        guard::checkCurrent,
                        new Claims(leases, reads, record, owner.finalizer(), input.primary())),
                new Announcer(shared.events(), input.primary(), redactor, ""),
                new LentParts(),
                usage::threw);
        // Children may have lost their labels while no replica was watching. That is noted in the memo, because this
        // pass may be paused or fail before it searches for them. A primary with no status has never had a pass, so it
        // has no children to lose.
        boolean unwatched = input.startup() && (input.primary().statusDigest() != 0 || !spec.keepsCondition());
        this.children = shared.families()
                .create(
                        site,
                        owner,
                        caller,
                        new Family.Start(
                                unwatched
                                        ? previous.children()
                                                .afterDowntime(
                                                        shared.feeds().owned().keySet())
                                        : previous.children(),
                                previous.elsewhere(),
                                input.resync(),
                                input.vanished(),
                                (other, name, open) -> other.writer(
                                        Marks.manager(spec.name()), guard, write -> wrote(write.in(name)), open)));
        this.remembered = new Remembered(record, input.primary(), spec, guard::checkCurrent, previous.openCalls());
        this.entries = new StatusEntries(site, owner, caller, previous.entries());
        this.pass = new DefaultPass(site, owner, caller, children, entries, remembered, new Statements(spec, redactor));

        this.reconcile = new ReconcileCall(
                reconciler,
                site,
                owner,
                caller,
                children,
                pass,
                usage,
                () -> results.stream().anyMatch(WriteResult::isChange));
        this.lastEdit = new LastEdit(spec, owner, children, previous.lastEdit());
        this.teardown = new Teardown(reconciler, site, owner, caller, children, pass, lastEdit, previous.teardown());
        this.ending = new PassEnding(spec, owner, redactor, children, pass, lastEdit, input.failedBefore());
        redactor.note(input.primary());
        redactor.spare(this::named);
    }

    /** Never throws, whatever the reconciler does. */
    public PassOutcome run() {
        return new CurrentPass(caller.guard(), false, pass.said::leftOut)
                .during(() -> redactor.watching(() -> outcome(ending.write(work()))));
    }

    /** Returns what knows the secrets that the pass has seen. */
    public Redactor redactor() {
        return redactor;
    }

    /** Writes the conditions of a pass that did not get to its end. */
    public Verdict report(Verdict verdict) {
        return ending.report(verdict, Draft.Patches.none());
    }

    private Ending work() {
        StoredObject seen = input.primary();
        try {
            Feed primaries = site.reads().feeds().primary();
            primaries.awaitSync(seen.ref());
            StoredObject known = primaries.peek(seen.ref());
            if (known == null || Versions.isNewer(seen.version(), known.version())) {
                return superseded("is gone, or was restored from a backup");
            }
            Ending ignored = reconciler.sharesPrimaries()
                    ? new Handover(reconciler, owner, site.reads(), redactor, entries).run()
                    : null;
            if (ignored != null) {
                return ignored;
            }
            primary.onlyWhile(state -> state.isDeleting() || reconciler.handles(state));
            Verdict paused = Pause.of(seen, spec, reconciler);
            if (paused != null && seen.isDeleting() && !primary.hasFinalizer()) {
                // The primary has no finalizer of ours, so a pause cannot hold its deletion.
                return teardown.run(input, usage, remembered);
            }
            if (paused == null && !site.writer().unconfirmed().isEmpty() && !confirmWrites()) {
                return superseded("has a newer state, which has only now come to light");
            }
            // Also for a paused primary, or a pause would keep a record unsigned, and so open to forgery.
            record.open();
            if (paused != null || record.isInDoubt()) {
                children.home().secureOnly();
            }
            if (paused != null) {
                return Ending.paused(paused);
            } else if (!seen.isDeleting()) {
                record.requireTrusted();
            }
            if (!seen.isDeleting()
                    && seen.annotations()
                            .getOrDefault(Marks.CONVERSION, "")
                            .startsWith("{\"" + Marks.UNCONVERTED + "\"")) {
                // An object that could not be converted lacks fields. The reconciler would take them for removed, so
                // it must not run.
                throw new TerminalException(
                        seen + " cannot be converted to " + seen.kind().apiVersion()
                                + ", so it is not reconciled. Correct it through the version that it is stored in. The operator's log has the cause.");
            }
            new RenameCheck(site.cluster().caches().reconcilers(), site.reads(), seen)
                    .run(input.startup(), reconciler.sharesPrimaries());
            children.gather();
            return seen.isDeleting() ? teardown.run(input, usage, remembered) : reconcile();
        } catch (Throwable thrown) {
            return Ending.threw(thrown, null);
        }
    }

    private Ending reconcile() {
        Ending ended = reconcile.run();
        // A pass that has lost a race or its server is repeated, and the edit is news to that one too.
        if (ended.failure() == null
                || !(ended.failure().cause() instanceof ClusterException failure && Verdict.mayPass(failure))) {
            lastEdit.afterReconcile(ended.failure() == null && pass.said.gotToTheEnd());
        }
        return ended;
    }

    /** Finds out what became of the writes that got no answer. Returns whether the primary is still as it was seen. */
    private boolean confirmWrites() {
        StoredObject seen = input.primary();
        try {
            site.writer().confirmWrites(!seen.isDeleting());
        } catch (ApiFailure failure) {
            // The server may answer 500 to that very object for ever. Once the spec is edited, stop sending it.
            if (input.carryover().contentDigest() == seen.contentDigest() || failure.code() != 500) {
                throw failure;
            }
            site.writer().confirmWrites(false);
        }
        StoredObject settled = site.reads().feeds().primary().peek(seen.ref());
        return settled != null && settled.version().equals(seen.version());
    }

    private Ending superseded(String how) {
        return Ending.threw(new Superseded(input.primary() + " " + how + "."), null);
    }

    private PassOutcome outcome(PassEnding.Written written) {
        Carryover carryover = new Carryover(
                input.primary().contentDigest(),
                site.writer().unconfirmed(),
                primary.noOps(),
                children.home().memo(),
                children.memos(),
                entries.memo(),
                record.memo(),
                remembered.openCalls(),
                lastEdit.memo(),
                teardown.memo());
        Duration requeueAfter = reconcile.requeueAfter();
        return new PassOutcome(
                written.verdict(),
                requeueAfter,
                requeueAfter != null && requeueAfter.equals(pass.said.requeueAfter),
                redactor.cut(),
                primary.accounted(),
                written.unfit() || primary.isInDoubt(),
                results,
                site.reads().made(),
                children.report(),
                written.dropped(),
                caller.outside().changes(),
                reconcile.ranToItsEnd(),
                carryover);
    }

    /** Returns the objects that a message of this pass may name. */
    private Stream<ObjectKey> named() {
        Stream<ObjectKey> read = site.reads().made().stream()
                .flatMap(each ->
                        each.value() instanceof Ref ref ? Stream.of(ObjectKey.of(each.kind(), ref)) : Stream.empty());
        return Stream.of(
                        Stream.of(input.primary().key()),
                        read,
                        children.known(),
                        results.stream().map(WriteResult::key))
                .flatMap(Function.identity());
    }

    private void wrote(WriteResult write) {
        results.add(write);
        primary.follow(write);
        onWrite.accept(write);
    }
}
