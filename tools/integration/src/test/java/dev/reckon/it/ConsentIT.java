package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.ChildOption;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Pruning;
import dev.reckon.TerminalException;
import dev.reckon.Untyped;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import io.kubernetes.client.openapi.models.V1RoleRef;
import io.kubernetes.client.openapi.models.V1Secret;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The option that lets data go is stored on the child. It must not count once its primary no longer gives it. */
class ConsentIT extends OnACluster {

    /** Declares as many claims as the spec says. They may go, unless the text or an annotation says "keep". */
    private static void claims(Widget widget, Pass pass, ChildOption option) {
        boolean keep = "keep".equals(widget.spec().text()) || isAnnotated(widget, "keep");
        for (int i = 0; i < widget.spec().count(); i++) {
            (keep ? pass : pass.with(option))
                    .apply(Manifests.claim("data" + i, ""))
                    .readyWhen("nothing", any -> true);
        }
    }

    @Operator(
            name = "script",
            owns = {V1PersistentVolumeClaim.class, V1ConfigMap.class, V1RoleBinding.class})
    static class WithHook extends TeardownIT.Hooked {}

    private App runWithALicence() {
        configMap("licence", "{}");
        return run((widget, pass) -> {
            pass.require(V1ConfigMap.class, "licence");
            claims(widget, pass, ChildOption.CASCADE);
        });
    }

    /** Waits until the teardown has ended or has deleted a claim, which no controller lets go here. */
    private List<String> claimsThatTheDeletionTakes() {
        eventually(() -> assertThat(
                        kube.list("widgets").isEmpty() || !deletedClaims().isEmpty())
                .isTrue());
        return deletedClaims();
    }

    private List<String> deletedClaims() {
        return kube.list("persistentvolumeclaims").stream()
                .filter(claim -> claim.has("metadata.deletionTimestamp"))
                .map(Json::name)
                .toList();
    }

    @Test
    void annotationThatIsSetWhileTheOperatorIsDownCounts() {
        App app = runWithALicence();
        readyWidget("a", "{count: 1}");
        app.close();

        annotate("a", "keep", "it");
        kube.delete("widgets", "a");
        start(script);

        assertThat(claimsThatTheDeletionTakes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void editCountsWhileTheDeletionWaitsForAnotherChild(boolean down) {
        App app = run((widget, pass) -> {
            claims(widget, pass, ChildOption.CASCADE);
            pass.after(pass.apply("first", data("1"))).apply("slow", data("1"));
        });
        readyWidget("a", "{count: 1}");
        kube.patch("configmaps", "slow", "{metadata: {finalizers: [example.com/slow]}}");
        kube.delete("widgets", "a");
        awaitNotReady("a", "slow");

        if (down) {
            app.close();
        }
        edit("a", "{text: keep}");
        if (down) {
            start(script);
        }
        kube.await(
                "persistentvolumeclaims",
                "data0",
                claim -> !claim.text("metadata.annotations").contains("cascade\":\"true"));
        kube.patch("configmaps", "slow", "{metadata: {finalizers: null}}");

        assertThat(claimsThatTheDeletionTakes()).isEmpty();
    }

    @Test
    void deletionEndsAlthoughTheLastEditHasChangedARole() {
        WithHook operator = new WithHook();
        operator.logic = (widget, pass) -> {
            claims(widget, pass, ChildOption.CASCADE);
            pass.apply(
                    "access",
                    new V1RoleBinding()
                            .roleRef(new V1RoleRef()
                                    .apiGroup("rbac.authorization.k8s.io")
                                    .kind("ClusterRole")
                                    .name(widget.spec().text())));
        };
        App app = start(operator);
        readyWidget("a", "{count: 1, text: admin}");
        app.close();

        edit("a", "{text: view}");
        kube.delete("widgets", "a");
        start(operator);

        assertThat(claimsThatTheDeletionTakes()).containsExactly("data0");
        kube.awaitGone("rolebindings", "access");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void nothingOfTheReconcilerRunsAgainOnceChildrenHaveGone(boolean restart) {
        WithHook operator = new WithHook();
        operator.logic = (widget, pass) -> {
            claims(widget, pass, ChildOption.CASCADE);
            pass.after(pass.apply("first", data("1")))
                    .applyAll(List.of(
                            data("1").metadata(new V1ObjectMeta().name("slow")),
                            data("1").metadata(new V1ObjectMeta().name("login"))));
        };
        operator.hook = (widget, pass) -> pass.require(V1ConfigMap.class, "login");
        App app = start(operator);
        readyWidget("a", "{count: 1}");
        kube.patch("configmaps", "slow", "{metadata: {finalizers: [example.com/slow]}}");
        kube.delete("widgets", "a");
        kube.awaitGone("configmaps", "login");
        int passes = operator.passes.get();

        annotate("a", "nudge", "it");
        if (restart) {
            app.close();
            start(operator);
        }
        kube.patch("configmaps", "slow", "{metadata: {finalizers: null}}");

        assertThat(claimsThatTheDeletionTakes()).containsExactly("data0");
        assertThat(operator.passes).hasValue(passes);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void editDuringTheCleanUpCountsAlthoughTheOperatorIsDown(boolean fails) {
        AtomicBoolean exported = new AtomicBoolean();
        configMap("licence", "{}");
        WithHook operator = new WithHook();
        operator.logic = (widget, pass) -> {
            pass.require(V1ConfigMap.class, "licence");
            claims(widget, pass, ChildOption.CASCADE);
        };
        operator.hook = (widget, pass) -> {
            if (!exported.get() && fails) {
                throw new TerminalException("Finish the export.");
            } else if (!exported.get()) {
                pass.waitFor("the export");
            }
        };
        App app = start(operator);
        readyWidget("a", "{count: 1}");
        kube.delete("widgets", "a");
        kube.delete("configmaps", "licence");
        awaitNotReady("a", "the export");
        app.close();

        edit("a", "{text: keep}");
        exported.set(true);
        start(operator);

        assertThat(claimsThatTheDeletionTakes()).isEmpty();
    }

    @Test
    void cleanUpThatKeepsOneClaimLeavesTheOthersTheirOption() {
        WithHook operator = new WithHook();
        operator.logic = (widget, pass) -> claims(widget, pass, ChildOption.CASCADE);
        operator.hook = (widget, pass) -> pass.with(ChildOption.RETAIN).apply(Manifests.claim("data0", ""));
        start(operator);
        readyWidget("a", "{count: 2}");

        kube.delete("widgets", "a");

        assertThat(claimsThatTheDeletionTakes()).containsExactly("data1");
    }

    @Test
    void statefulSetStaysIfTheLastEditWouldHaveMadeItLeaveItsClaims() {
        App app = run((widget, pass) -> pass.apply(Untyped.parse(Manifests.workload(
                        "StatefulSet", "db", """
       serviceName: a, persistentVolumeClaimRetentionPolicy: {whenDeleted: %s}, volumeClaimTemplates:
         [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
       """.formatted(widget.spec().text()))))
                .readyWhen("nothing", any -> true));
        readyWidget("a", "{text: Delete}");
        app.close();

        edit("a", "{text: Retain}");
        kube.delete("widgets", "a");
        start(script);

        kube.awaitGone("widgets", "a");
        assertThat(kube.get("statefulsets", "db").has("metadata.ownerReferences"))
                .isFalse();
        assertThat(awaitEvent("ChildrenLeft")).contains("StatefulSet");
    }

    @Test
    void withdrawalCountsAlthoughTheServerHasRefusedIt() {
        runWithALicence();
        readyWidget("a", "{count: 1}");
        proxy.always(request -> request.isWrite() && request.resource().equals("persistentvolumeclaims"))
                .fail(403);

        awaitPassFor(edit("a", "{text: keep}"));
        kube.delete("widgets", "a");
        awaitNotReady("a", "deletion cannot go on");
        proxy.clearFaults();

        assertThat(claimsThatTheDeletionTakes()).isEmpty();
    }

    @Test
    void loopThatWaitsToReadItsOwnCreationsDoesNotHoldTheDeletion() {
        App app = run((widget, pass) -> {
            claims(widget, pass, ChildOption.CASCADE);
            while (pass.owned(V1ConfigMap.class).size() < widget.spec().count()) {
                pass.create(data("1").metadata(new V1ObjectMeta().generateName("m-")));
            }
        });
        readyWidget("a", "{count: 1}");
        app.close();

        edit("a", "{count: 2}");
        kube.delete("widgets", "a");
        start(script);

        assertThat(claimsThatTheDeletionTakes()).containsExactly("data0");
    }

    @Operator(name = "script", pruning = Pruning.NEVER, owns = V1PersistentVolumeClaim.class)
    static class NeverPrunes extends Scripted<Widget> {}

    @Test
    void editCountsAlthoughAReconcilerThatNeverPrunesHasReturnedEarly() {
        NeverPrunes operator = new NeverPrunes();
        operator.prunes = false;
        operator.logic = (widget, pass) -> {
            if (widget.spec().text() == null) {
                claims(widget, pass, ChildOption.CASCADE);
            }
        };
        start(operator);
        readyWidget("a", "{count: 1}");

        awaitPassFor(edit("a", "{text: keep}"));
        kube.delete("widgets", "a");

        assertThat(claimsThatTheDeletionTakes()).isEmpty();
    }

    @Test
    void returnToTheLastReadySpecCounts() {
        run((widget, pass) -> {
            claims(widget, pass, ChildOption.CASCADE);
            if (!widget.spec().text().equals("keep")) {
                pass.apply(Manifests.deployment("never-ready", ""));
            }
        });
        readyWidget("a", "{count: 1, text: keep}");
        awaitPassFor(edit("a", "{text: drop}"));
        annotate("a", "reckon.dev/paused", "'true'");
        kube.await("widgets", "a", found -> found.condition("Paused").exists());

        edit("a", "{text: keep}");
        kube.delete("widgets", "a");
        annotate("a", "reckon.dev/paused", "null");

        assertThat(claimsThatTheDeletionTakes()).isEmpty();
    }

    @Test
    void editCountsAlthoughItsPassHasReturnedEarlyAndReady() {
        runAsWritten((widget, pass) -> {
            if (widget.spec().mode() != Widget.Mode.SLOW) {
                claims(widget, pass, ChildOption.CASCADE);
                pass.once(V1Secret.class, "key", V1Secret::new);
                pass.prune();
            }
        });
        readyWidget("a", "{count: 1}");

        awaitPassFor(edit("a", "{mode: SLOW, text: keep}"));
        kube.delete("widgets", "a");

        assertThat(claimsThatTheDeletionTakes()).isEmpty();
        assertThat(awaitEvent("ChildrenLeft")).contains("data0", "key");
    }

    @Test
    void annotationThatAFailingPassHasSeenCountsAcrossRestarts() {
        App first = runWithALicence();
        readyWidget("a", "{count: 1}");
        kube.delete("configmaps", "licence");
        awaitNotReady("a", "licence");
        first.close();
        App second = start(script);
        second.entry("a");

        annotate("a", "keep", "it");
        kube.await("widgets", "a", found -> found.text("metadata.annotations").contains("unfollowed-edit"));
        second.close();
        kube.delete("widgets", "a");
        start(script);

        assertThat(claimsThatTheDeletionTakes()).isEmpty();
    }

    @Test
    void editThatALaterPassHasFollowedLeavesNoDoubt() {
        App app = runWithALicence();
        readyWidget("a", "{count: 1}");
        kube.delete("configmaps", "licence");
        awaitNotReady("a", "licence");
        awaitPassFor(edit("a", "{text: other}"));
        configMap("licence", "{}");
        kube.awaitReady("widgets", "a");

        kube.delete("configmaps", "licence");
        awaitNotReady("a", "licence");
        app.close();
        start(script).entry("a");
        kube.delete("widgets", "a");

        assertThat(claimsThatTheDeletionTakes()).containsExactly("data0");
    }

    @Test
    void annotationThatComesTogetherWithTheDeletionCounts() {
        properties.put("reckon.debounce", "2s");
        runWithALicence();
        readyWidget("a", "{count: 1}");

        annotate("a", "keep", "it");
        kube.delete("widgets", "a");

        assertThat(claimsThatTheDeletionTakes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void editCountsAlthoughItsPassHasEndedBeforeTheDeclaration(boolean restart) {
        App app = runWithALicence();
        readyWidget("a", "{count: 1}");
        kube.delete("configmaps", "licence");
        awaitNotReady("a", "licence");

        awaitPassFor(edit("a", "{text: keep}"));
        if (restart) {
            app.close();
            start(script).entry("a");
        }
        kube.delete("widgets", "a");

        assertThat(claimsThatTheDeletionTakes()).isEmpty();
        assertThat(awaitEvent("ChildrenLeft")).contains("data0", "last edit");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void missingInputAloneKeepsNoData(boolean down) {
        App app = runWithALicence();
        readyWidget("a", "{count: 1}");
        edit("a", "{text: other}");
        kube.awaitReady("widgets", "a");
        settle();

        if (down) {
            app.close();
        }
        kube.delete("configmaps", "licence");
        kube.delete("widgets", "a");
        if (down) {
            start(script);
        }

        assertThat(claimsThatTheDeletionTakes()).containsExactly("data0");
    }

    @Test
    void reconcilerDoesNotRunForTheDeletionOfWhatNobodyHasEdited() {
        run((widget, pass) -> {
            claims(widget, pass, ChildOption.CASCADE);
            pass.require(V1ConfigMap.class, "licence");
        });
        widget("a", "{count: 1}");
        awaitNotReady("a", "licence");
        settle();
        int passes = script.passes.get();

        kube.delete("widgets", "a");

        assertThat(claimsThatTheDeletionTakes()).containsExactly("data0");
        assertThat(script.passes).hasValue(passes);
    }

    @Test
    void reconcilerThatHangsSinceTheLastEditDoesNotHoldTheDeletion() {
        properties.put("reckon.pass-timeout", "3s");
        App app = run((widget, pass) -> {
            if (widget.spec().text() != null) {
                new CountDownLatch(1).await();
            }
            claims(widget, pass, ChildOption.CASCADE);
        });
        readyWidget("a", "{count: 1}");
        app.close();

        edit("a", "{text: keep}");
        kube.delete("widgets", "a");
        start(script);

        assertThat(claimsThatTheDeletionTakes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void claimThatAScaleDownHasLeftLosesItsOptionWithTheOthers(boolean seen) {
        App app = runWithALicence();
        readyWidget("a", "{count: 2}");
        edit("a", "{count: 1}");
        kube.await("widgets", "a", found -> found.condition("Leftovers").exists());

        if (!seen) {
            app.close();
        }
        edit("a", "{text: keep}");
        if (seen) {
            kube.awaitReady("widgets", "a");
        }
        kube.delete("widgets", "a");
        if (!seen) {
            start(script);
        }

        assertThat(claimsThatTheDeletionTakes()).isEmpty();
    }

    @Test
    void editThatScalesDownAndAsksToKeepTheDataPrunesNone() {
        run((widget, pass) -> claims(widget, pass, ChildOption.PRUNE));
        readyWidget("a", "{count: 3}");

        edit("a", "{count: 2, text: keep}");

        assertThat(kube.awaitReady("widgets", "a").condition("Leftovers").text("message"))
                .contains("data2");
        assertThat(deletedClaims()).isEmpty();
    }

    @Test
    void claimThatIsDeclaredLaterInThePassKeepsItsOwnOption() {
        App app = run((widget, pass) -> {
            claims(widget, pass, ChildOption.CASCADE);
            pass.with(ChildOption.CASCADE).apply(Manifests.claim("scratch", "")).readyWhen("nothing", any -> true);
        });
        readyWidget("a", "{count: 1}");
        edit("a", "{text: keep}");
        kube.awaitReady("widgets", "a");
        settle();
        app.nudge("a");
        assertThat(proxy.requests(
                        request -> request.isWrite() && request.resource().equals("persistentvolumeclaims")))
                .isEmpty();

        kube.delete("widgets", "a");

        assertThat(claimsThatTheDeletionTakes()).containsExactly("scratch");
    }

    @Test
    void primaryThatTakesDataBackDoesNotInheritTheConsentToLoseIt() {
        run((widget, pass) -> {
            if (widget.spec().count() < 0) {
                throw new TerminalException("The count is a mistake.");
            }
            claims(widget, pass, ChildOption.CASCADE);
        });
        readyWidget("a", "{count: 1}");
        kube.delete("widgets", "a", Kube.Propagation.ORPHAN);
        kube.await("widgets", "a", found -> !found.text("metadata.finalizers").contains("script"));
        kube.patch("widgets", "a", "{metadata: {finalizers: null}}");

        widget("a", "{count: -1}");
        awaitNotReady("a", "a mistake");
        kube.delete("widgets", "a");

        assertThat(claimsThatTheDeletionTakes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void dataStaysIfTheLastEditCannotBeFollowedToItsDeclaration(boolean throwing) {
        App app = run((widget, pass) -> {
            if (widget.spec().count() == 0) {
                pass.with(ChildOption.CASCADE).apply(Manifests.claim("data", ""));
            } else if (throwing) {
                throw new IllegalStateException("The licence is gone.");
            } else {
                pass.waitFor("a licence");
            }
        });
        widget("a", "{}");
        awaitNotReady("a", "not Bound");
        app.close();

        edit("a", "{count: 1}");
        kube.delete("widgets", "a");
        start(script);

        kube.awaitGone("widgets", "a");
        assertThat(kube.get("persistentvolumeclaims", "data").has("metadata.deletionTimestamp"))
                .isFalse();
        assertThat(awaitEvent("ChildrenLeft")).contains("data");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void consentIsWithdrawnByAnEditThatNoPassHasSeenBeforeTheDeletion(int count) {
        List<List<ChildOption>> options = List.of(
                List.of(ChildOption.CASCADE), List.of(ChildOption.RETAIN), List.of(), List.of(ChildOption.CASCADE));
        App app = run((widget, pass) -> {
            pass.apply("config" + widget.spec().count(), data("1"));
            pass.with(options.get(widget.spec().count()).toArray(ChildOption[]::new))
                    .apply(Manifests.claim("data", ""));
        });
        widget("a", "{}");
        awaitNotReady("a", "not Bound");
        app.close();

        edit("a", "{count: " + count + "}");
        kube.delete("widgets", "a");
        start(script);

        if (count == 3) {
            proxy.awaitRequest(request -> request.is("delete", "persistentvolumeclaims"));
        } else {
            kube.awaitGone("widgets", "a");
            assertThat(kube.get("persistentvolumeclaims", "data").has("metadata.deletionTimestamp"))
                    .isFalse();
        }
        assertThat(names("configmaps")).doesNotContain("config" + count);
    }

    @Test
    void consentIsWithdrawnAlsoWhileTheUpdateOfTheClaimIsRefused() {
        run((widget, pass) -> {
            ChildOption[] options =
                    widget.spec().count() == 0 ? new ChildOption[] {ChildOption.CASCADE} : new ChildOption[0];
            pass.with(options)
                    .apply(Manifests.claim(
                            "data", "storageClassName: " + widget.spec().text()));
        });
        widget("a", "{text: slow}");
        kube.await("persistentvolumeclaims", "data");
        edit("a", "{text: fast, count: 1}");
        awaitNotReady("a", "immutable");

        kube.delete("widgets", "a");

        kube.awaitGone("widgets", "a");
        assertThat(requests("delete", "persistentvolumeclaims")).isEmpty();
    }
}
