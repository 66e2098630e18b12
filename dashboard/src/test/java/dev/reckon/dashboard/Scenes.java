package dev.reckon.dashboard;

import dev.reckon.internal.view.Cause;
import dev.reckon.internal.view.ChildView;
import dev.reckon.internal.view.ChildView.Status;
import dev.reckon.internal.view.InformerView;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.PassView;
import dev.reckon.internal.view.PassView.Result;
import dev.reckon.internal.view.ReconcilerView.Activity;
import dev.reckon.internal.view.State;
import dev.reckon.internal.view.WebhooksView;
import dev.reckon.internal.view.Write;
import dev.reckon.internal.view.Write.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An operator on a bad day, in which every constant of the read model occurs. */
final class Scenes {
    static final String DATABASE = "/resources/database/shop/orders";
    static final String FIGHT = "/resources/page/default/pricing";

    private Scenes() {}

    static void fill(FilledLedger ledger, Instant now) {
        ledger.clear();
        Stream.of(State.STUCK, State.DELETING, State.PAUSED, State.PENDING, State.DELETED)
                .forEach(state -> ledger.put(new Row("WorkerPool", "batch", "pool-" + Replies.wireName(state))
                        .lastPassAt(now.minusSeconds(4000))
                        .state(state, "")));
        ledger.put(Row.page("home").versions("1207", "1215").conflicts(12).lastPassAt(now));
        ledger.put(new Row("Page", "", "a-page-without-a-namespace-whose-name-is-far-too-long-for-any-one-column")
                .versions("1234567890", null)
                .lastPassAt(null));
        ledger.put(Row.page("cart")
                .lastPassAt(now)
                .failed("configmaps is forbidden: exceeded quota", now.plusSeconds(95)));
        Loop fight = new Loop(
                Loop.Type.FIGHT,
                "ConfigMap pricing-html",
                "data.index.html",
                "argocd",
                now.minusSeconds(70),
                "Two writers keep undoing each other. Remove the field from one of them.");
        ledger.put(Row.page("pricing").lastPassAt(now).looping(fight), List.of(pass(3, now)), List.of());
        ledger.put(
                new Row("Database", "shop", "orders")
                        .lastPassAt(now.minusSeconds(8))
                        .state(State.WAITING, "Waiting for PersistentVolumeClaim orders-data"),
                passes(now),
                children());
        ledger.informers = List.of(
                new InformerView("pages.samples.reckon.dev", "", "", true, 4, "1207", now, null),
                new InformerView("pods", "batch", "reckon.dev/owner", false, 0, null, null, null),
                new InformerView(
                        "secrets", "", "reckon.dev/owner", false, 0, null, now, "Cannot list secrets: forbidden."));
        ledger.webhooks = new WebhooksView(
                9443,
                now.plus(Duration.ofDays(61)),
                List.of(new WebhooksView.Hook("validate-schedule-hooks", 1204, 3, 0)),
                List.of(new WebhooksView.Refusal(
                        now.minusSeconds(20),
                        "validate-schedule-hooks",
                        "Schedule default/backup",
                        List.of("spec.when.hour: must be from 0 to 23"))),
                List.of(new WebhooksView.Migration("schedules.samples.reckon.dev", "v2", 100, 121)));
        ledger.activity = IntStream.range(0, 60)
                .mapToObj(i -> new Activity(now.minusSeconds(5L * (60 - i)), i * 7 % 11, i % 9 / 7, i * i % 5))
                .toList();
    }

    static PassView pass(long number, Instant at) {
        return new PassView(
                number,
                at,
                12.5,
                Result.SUCCESS,
                "",
                List.of(new Cause(
                        Cause.Type.CHANGED, "ConfigMap pricing-html", List.of("data.index.html"), "argocd", null)),
                List.of(write("apply", Outcome.CHANGED, "1190", "1191", "data.index.html"), skipped()),
                List.of());
    }

    private static List<PassView> passes(Instant now) {
        List<Write> writes = List.of(
                write("create", Outcome.CHANGED, null, "1101"),
                write("apply", Outcome.NO_OP, "1101", "1101"),
                write("status", Outcome.CONFLICT, "1099", null, "status.conditions", "status.observedGeneration"),
                write("patch", Outcome.UNKNOWN, "1102", null, "metadata.finalizers"),
                write("delete", Outcome.FAILED, "1102", null),
                skipped());
        List<Cause> causes =
                Stream.of(Cause.Type.values()).map(type -> Cause.of(type, null)).toList();
        return Stream.of(Result.values())
                .map(result -> new PassView(
                        Result.values().length - (long) result.compareTo(Result.SUCCESS),
                        now.minusSeconds(8 + 40L * result.compareTo(Result.SUCCESS)),
                        result == Result.TIMEOUT ? 60_000 : 3.25,
                        result,
                        result == Result.SUCCESS ? "" : "Why it ended as " + Replies.wireName(result),
                        result == Result.TIMEOUT ? causes : pass(1, now).causes(),
                        result == Result.WAITING ? writes : List.of(),
                        result == Result.ERROR ? List.of("status.id") : List.of()))
                .toList();
    }

    static List<ChildView> children() {
        return List.of(
                child("Secret", "orders-auth", Status.READY, 0),
                child("Service", "orders", Status.FAILED, 0),
                child("PersistentVolume", "shop-orders-data", Status.READY, 0),
                child("PersistentVolumeClaim", "orders-data", Status.WAITING, 1, "PersistentVolume shop-orders-data"),
                child(
                        "StatefulSet",
                        "orders",
                        Status.HELD,
                        2,
                        "PersistentVolumeClaim orders-data",
                        "Secret orders-auth"),
                child("ConfigMap", "orders-config", Status.DELETING, 0),
                child("PersistentVolumeClaim", "orders-logs", Status.LEFT_OVER, 0),
                child("Pod", "orders-x7k2p", Status.CREATED, 0));
    }

    static ChildView child(String kind, String name, Status status, int order, String... after) {
        boolean exists = status != Status.HELD;
        return new ChildView(
                kind + " " + name,
                kind,
                "shop",
                name,
                status,
                status == Status.WAITING ? "Its phase is Pending, not Bound" : "",
                List.of(after),
                order,
                status == Status.WAITING,
                exists ? "1101" : null,
                exists ? (status == Status.WAITING ? "1104" : "1101") : null,
                status == Status.WAITING);
    }

    private static Write skipped() {
        return new Write("apply", "Service", "shop", "orders", Outcome.SKIPPED, "1090", null, List.of(), List.of());
    }

    private static Write write(String verb, Outcome outcome, String before, String after, String... fields) {
        return new Write(
                verb,
                "ConfigMap",
                "shop",
                "orders-config",
                outcome,
                before,
                after,
                List.of(fields),
                verb.equals("create") ? List.of("unknown field \"spec.colour\"") : List.of());
    }
}
