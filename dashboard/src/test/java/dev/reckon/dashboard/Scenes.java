package dev.reckon.dashboard;

import dev.reckon.internal.cluster.WriteResult.Outcome;
import dev.reckon.internal.controller.Trigger;
import dev.reckon.internal.history.Cause;
import dev.reckon.internal.history.ChildView;
import dev.reckon.internal.history.PassView;
import dev.reckon.internal.history.ReconcilerView.Activity;
import dev.reckon.internal.history.ResourceDetail;
import dev.reckon.internal.history.WebhooksView;
import dev.reckon.internal.history.Write;
import dev.reckon.internal.view.ChildState;
import dev.reckon.internal.view.InformerView;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.Result;
import dev.reckon.internal.view.State;
import dev.reckon.internal.webhook.MigrationProgress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An operator on a bad day, in which every constant of the read model occurs. */
final class Scenes {
    static final String DATABASE = "/resources/database/shop/orders";
    static final String FIGHT = "/resources/page/default/pricing";

    private static final String LONG_REASON =
            "spec.template.spec.containers[0].resources.requests[cpu]: Invalid value: \"-1\": must be greater than or equal to 0";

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
                .failed("configmaps is forbidden: exceeded quota", now.plusSeconds(95))
                .cause("fail on a child ConfigMap (ChildRefused)"));
        Loop fight = new Loop(
                Loop.Type.FIGHT,
                "ConfigMap pricing-html",
                "data.index.html",
                "argocd",
                now.minusSeconds(70),
                "Two writers keep undoing each other. Remove the field from one of them.");
        ledger.put(
                Row.page("pricing").lastPassAt(now).looping(fight).cause("loop in a fight with argocd"),
                List.of(pass(3, now)),
                List.of());
        ledger.put(new ResourceDetail(
                new Row("Database", "shop", "orders")
                        .lastPassAt(now.minusSeconds(8))
                        .failed("The quota is used up.", null)
                        .state(State.WAITING, "Waiting for PersistentVolumeClaim orders-data")
                        .cause("wait for a child PersistentVolumeClaim")
                        .build(),
                passes(now),
                children(),
                130,
                new ResourceDetail.Owner("page", "Page", "default", "home"),
                List.of("Login shop/app"),
                List.of("Secret shop/db"),
                1,
                List.of(new ResourceDetail.Call("backup", "3f2a9c1e-7b44-3d0a-9e61-52c8d0f7ab13", true, true)),
                List.of("Service shop/orders: spec.externalIPs is ignored"),
                List.of(new WebhooksView.Refusal(
                        now.minusSeconds(30),
                        "validate-database",
                        "Database shop/orders",
                        List.of("spec.storage: must not shrink"),
                        41,
                        "jo@example.com",
                        false)),
                List.of(new ResourceDetail.Condition(
                        "Leftovers",
                        "True",
                        "ChildLeftOut",
                        "PersistentVolumeClaim shop/orders-old is kept, because it may hold data.",
                        now.minusSeconds(4000),
                        2L,
                        true)),
                new ResourceDetail.Edit("ci", now.minusSeconds(90_000)),
                List.of("It claims the role orders.", "It holds Secret shop/db.")));
        ledger.informers = List.of(
                new InformerView("pages.samples.reckon.dev", "", "", true, 4, "1207", now, null, false),
                new InformerView("servicemonitors.monitoring.coreos.com", "", "", false, 0, null, null, null, true),
                new InformerView("pods", "batch", "reckon.dev/owner", false, 0, null, null, null, false),
                new InformerView(
                        "secrets",
                        "",
                        "reckon.dev/owner",
                        false,
                        0,
                        null,
                        now,
                        "Cannot list secrets: forbidden.",
                        false));
        ledger.webhooks = new WebhooksView(
                9443,
                now.plus(Duration.ofDays(61)),
                List.of(new WebhooksView.Hook("validate-schedule-hooks", 1204, 3, 0)),
                List.of(new WebhooksView.Refusal(
                        now.minusSeconds(20),
                        "validate-schedule-hooks",
                        "Schedule default/backup",
                        List.of("spec.when.hour: must be from 0 to 23"),
                        2,
                        "system:serviceaccount:ci:deployer",
                        true)),
                List.of(new MigrationProgress("schedules.samples.reckon.dev", "v2", 100, 121)),
                1,
                List.of(new WebhooksView.Refusal(
                        now.minusSeconds(900),
                        "validate-schedule-hooks",
                        "Schedule default/never-made",
                        List.of("spec.image: must have a tag"),
                        1,
                        "",
                        false)));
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
                        Trigger.Type.CHANGED, "ConfigMap pricing-html", List.of("data.index.html"), "argocd", null)),
                List.of(write("apply", Outcome.CHANGED, "1190", "1191", "data.index.html"), skipped()),
                List.of(),
                2,
                null,
                2,
                0);
    }

    private static List<PassView> passes(Instant now) {
        List<Write> writes = List.of(
                write("create", Outcome.CHANGED, null, "1101"),
                write("apply", Outcome.NO_OP, "1101", "1101"),
                write("status", Outcome.CONFLICT, "1099", null, "status.conditions", "status.observedGeneration"),
                write("patch", Outcome.UNKNOWN, "1102", null, "metadata.finalizers"),
                write("delete", Outcome.FAILED, "1102", null),
                skipped());
        List<Cause> causes = Stream.of(Trigger.Type.values())
                .map(type -> Cause.of(type, null))
                .toList();
        return Stream.of(Result.values())
                .map(result -> new PassView(
                        Result.values().length - (long) result.compareTo(Result.SUCCESS),
                        now.minusSeconds(8 + 40L * result.compareTo(Result.SUCCESS)),
                        result == Result.TIMEOUT ? 60_000 : 3.25,
                        result,
                        result == Result.SUCCESS ? "" : "Why it ended as " + Replies.wireName(result),
                        result == Result.TIMEOUT ? causes : pass(1, now).causes(),
                        result == Result.WAITING ? writes : List.of(),
                        result == Result.ERROR ? List.of("status.id") : List.of(),
                        result == Result.WAITING ? 121 : 0,
                        result == Result.ERROR
                                ? new PassView.Thrown(
                                        List.of("java.lang.NumberFormatException"),
                                        List.of(
                                                "com.example.Manifests.memory(Manifests.java:41)",
                                                "com.example.DatabaseOperator.reconcile(DatabaseOperator.java:28)"),
                                        List.of("For input string: \"2 GB\""))
                                : null,
                        2,
                        result == Result.ERROR ? 1 : 0))
                .toList();
    }

    static List<ChildView> children() {
        return List.of(
                child("Secret", "orders-auth", ChildState.READY, 0),
                child("Service", "orders", ChildState.FAILED, 0),
                child("PersistentVolume", "shop-orders-data", ChildState.READY, 0),
                child(
                        "PersistentVolumeClaim",
                        "orders-data",
                        ChildState.WAITING,
                        1,
                        "PersistentVolume shop-orders-data"),
                child(
                        "StatefulSet",
                        "orders",
                        ChildState.HELD,
                        2,
                        "PersistentVolumeClaim orders-data",
                        "Secret orders-auth"),
                child("ConfigMap", "orders-config", ChildState.DELETING, 0),
                child("PersistentVolumeClaim", "orders-logs", ChildState.LEFT_OVER, 0),
                child("Pod", "orders-x7k2p", ChildState.CREATED, 0),
                child("Page", "cart", ChildState.NOT_LOOKED_AT, 0),
                child("Job", "orders-backup", ChildState.MISSING, 0));
    }

    static ChildView child(String kind, String name, ChildState status, int order, String... after) {
        boolean exists = status != ChildState.HELD;
        return new ChildView(
                kind + " " + name,
                kind,
                "shop",
                name,
                status,
                status == ChildState.WAITING
                        ? "Its phase is Pending, not Bound"
                        : status == ChildState.HELD || status == ChildState.FAILED ? LONG_REASON : "",
                List.of(after),
                order,
                status == ChildState.WAITING,
                exists ? "1101" : null,
                exists ? (status == ChildState.WAITING ? "1104" : "1101") : null,
                status == ChildState.WAITING,
                kind.equals("Page") ? "page" : null,
                kind.equals("Service") ? "north" : null);
    }

    private static Write skipped() {
        return new Write(
                "apply", "Service", "shop", "orders", Outcome.SKIPPED, "1090", null, List.of(), List.of(), "north");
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
                verb.equals("create") ? List.of("unknown field \"spec.colour\"") : List.of(),
                null);
    }
}
