package dev.reckon.exploration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.reckon.testkit.EditExploration;
import dev.reckon.testkit.FaultExploration;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each bug of the gallery is caught by the right check, and shown in few steps. */
class GalleryIT {
    private static final String SHOP =
            "{apiVersion: gallery.reckon.dev/v1, kind: Shop, metadata: {name: a}, spec: {image: 'shop:1', exposed: true, settings: {a: b}}}";

    static Stream<Arguments> bugs() {
        return Stream.of(
                Arguments.of(
                        Gallery.ForgetsToPrune.class,
                        "same state as creating",
                        "ConfigMap a-route: there are 1, not 0",
                        1),
                Arguments.of(Gallery.OnlyAddsSettings.class, "same state as creating", "not absent", 2),
                Arguments.of(
                        Gallery.NeverRecovers.class, "going back must restore", "someone to look at the failure", 2),
                Arguments.of(Gallery.CountsItsPasses.class, "end in silence", "status", 0),
                Arguments.of(Gallery.NamesItsClaimAfterTheImage.class, "holds data", "was deleted", 1),
                Arguments.of(
                        Gallery.MakesANewPassword.class, "holds data", "data.password was generated, and is lost", 1),
                Arguments.of(Gallery.StampsItsTemplate.class, "Pods may restart only", "Deployment a", 0),
                Arguments.of(Gallery.SaltsItsTemplateAtEachStart.class, "Pods may restart only", "checksum", 1),
                Arguments.of(Gallery.OwnsNothing.class, "leave only what is retained", "ConfigMap a is left", 1),
                Arguments.of(Gallery.ReplacesAllMembersAtOnce.class, "invariants must hold", "a majority is up", 1));
    }

    private static void majorityIsUp(Kube kube) {
        if (kube.find("shops", "a")
                .filter(shop -> shop.number("metadata.generation") > 1)
                .isPresent()) {
            assertThat(kube.list("pods")).filteredOn(Json::isReady).hasSizeGreaterThan(1);
        }
    }

    private static EditExploration explore(Class<?> operator) {
        var exploration = EditExploration.of(SHOP, operator)
                .crds(Gallery.CRD)
                .properties("logging.level.root=off")
                .patience(Duration.ofMillis(700))
                .timeout(Duration.ofSeconds(8));
        return operator == Gallery.ReplacesAllMembersAtOnce.class || operator == Gallery.Sound.class
                ? exploration.always("a majority is up", GalleryIT::majorityIsUp)
                : exploration;
    }

    private static EditExploration exploreEdits(Class<?> operator) {
        return explore(operator)
                .leavingOut(
                        "copy",
                        "restore",
                        "pause",
                        "replace",
                        "rush",
                        "edit-child",
                        "delete-child",
                        "bad-version",
                        "delete-namespace");
    }

    @ParameterizedTest
    @MethodSource("bugs")
    void bugIsCaught(Class<?> operator, String check, String detail, int mostSteps) {
        String failure = catchThrowable(exploreEdits(operator)::run).getMessage();

        assertThat(failure.lines().findFirst().orElseThrow()).as(failure).contains(check);
        assertThat(failure)
                .contains(detail, "kind: Shop", "kubectl create -f example.yaml", "-Dreckon.testkit.seed=1")
                .doesNotContain("# Step " + (mostSteps + 1), FaultyOperators.PASSWORD_PREFIX);
    }

    @Test
    void whatRightlyDependsOnHistoryRaisesNoAlarm() {
        var result = explore(Gallery.Sound.class)
                .values("spec.image", "shop:2")
                .values("spec.exposed", false)
                .leavingOut("delete-namespace")
                .budget(2)
                .patience(Duration.ofSeconds(10))
                .run();

        assertThat(result.edits()).hasSize(2);
    }

    @Test
    void faultExplorationTestsAnInvariantAfterEveryWrite() {
        var exploration = FaultExploration.of(Gallery.ReplacesAllMembersAtOnce.class)
                .crds(Gallery.CRD)
                .properties("logging.level.root=off")
                .always("a majority is up", GalleryIT::majorityIsUp)
                .step(kube -> {
                    kube.apply(SHOP);
                    kube.awaitReady("shops", "a");
                    kube.patch("shops", "a", "{spec: {image: 'shop:2'}}");
                    kube.awaitReady("shops", "a");
                });

        assertThatThrownBy(exploration::run)
                .hasMessageContainingAll("Without any fault, after \"", "pods/a-1", "a majority is up");
    }

    @Test
    void lossThatIsAllowedRaisesNoAlarm() {
        var result = exploreEdits(Gallery.NamesItsClaimAfterTheImage.class)
                .leavingOut("spec.exposed", "spec.settings")
                .values("spec.image", "shop:2")
                .allowingLossOf("PersistentVolumeClaim")
                .budget(1)
                .run();

        assertThat(result.edits()).singleElement().asString().contains("shop:2");
    }
}
