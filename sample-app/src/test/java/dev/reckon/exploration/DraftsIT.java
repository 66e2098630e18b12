package dev.reckon.exploration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.testkit.EditExploration;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An exploration finds the harm that each draft would do, and lets the careful versions pass. */
class DraftsIT {
    private static final String SHOP = """
            {apiVersion: v1, kind: Secret, metadata: {name: server}, stringData: {password: of-the-server}}
            ---
            {apiVersion: gallery.reckon.dev/v1, kind: Shop, metadata: {name: a}, spec: {image: 'shop:1', exposed: true}}""";
    private static final List<String> ACTIONS = List.of(
            "restart",
            "pause",
            "rush",
            "replace",
            "copy",
            "restore",
            "edit-child",
            "delete-child",
            "bad-version",
            "delete-namespace");

    private static EditExploration explore(String example, Class<?>... components) {
        return EditExploration.of(example, components)
                .crds(Gallery.CRD)
                .properties("logging.level.root=off")
                .patience(Duration.ofMillis(700))
                .budget(1);
    }

    /** It takes one edit of {@code exposed}, and only some of the actions. */
    private static EditExploration shop(Class<?> operator, String... actions) {
        return explore(SHOP, operator, Drafts.Server.class)
                .values("spec.exposed", false)
                .leavingOut(ACTIONS.stream()
                        .filter(each -> !List.of(actions).contains(each))
                        .toArray(String[]::new));
    }

    @Test
    void rightThatTheGeneratedRoleLacksIsMissed() {
        assertThatThrownBy(shop(Drafts.BindsWithoutTheRight.class)::run)
                .hasMessageContainingAll("The example must become ready", "attempting to grant", "add a @Grant");
    }

    @Test
    void leftoverOfAnUnknownKindFailsWithItsCure() {
        assertThatThrownBy(shop(Drafts.LeavesAnUnknownKind.class)::run)
                .hasMessageContainingAll("Till a is no longer declared", "ChildOption.PRUNE");
    }

    @Test
    void badVersionMustNotReachAllMembers() {
        assertThatThrownBy(shop(Gallery.ReplacesAllMembersAtOnce.class, "bad-version")::run)
                .hasMessageContainingAll("A bad version may take down only a minority", "3 of 3 Pods are down");
    }

    @Test
    void operatorWithACleanUpIsNotRunWithoutAViewOfItsOutside() {
        Drafts.Server.reset();

        assertThatIllegalStateException()
                .isThrownBy(shop(Drafts.DropsItsRoleByName.class)::run)
                .withMessageContainingAll("DropsItsRoleByName", "outside(", "withoutOutside()");
        assertThat(Drafts.Server.rolesOfAllRuns()).isEmpty();
    }

    @Test
    void roleThatARenameLeavesIsALeak() {
        var exploration = explore(SHOP, Drafts.DropsItsRoleByName.class, Drafts.Server.class)
                .values("spec.image", "shop:2")
                .leavingOut(ACTIONS.toArray(String[]::new))
                .outside(Drafts.Server::view);

        assertThatThrownBy(exploration::run)
                .hasMessageContainingAll("Outside the cluster: roles has", "which is left", "# Step 1");
    }

    @Test
    void copyMustNotDropTheOriginalsRole() {
        assertThatThrownBy(shop(Drafts.DropsItsRoleByName.class, "copy").outside(Drafts.Server::view)::run)
                .hasMessageContainingAll("may change only with an edit", "roles has \"shop:1\" no more");
    }

    @Test
    void cleanUpMustOutlastItsNamespace() {
        assertThatThrownBy(shop(Drafts.NeedsASecretToCleanUp.class, "delete-namespace")
                        .withoutOutside()::run)
                .hasMessageContainingAll("Its deletion does not end", "kubectl delete namespace");
    }

    @Test
    void patienceThatIsTooShortIsNamed() {
        assertThatThrownBy(shop(Drafts.Slow.class)::run)
                .hasMessageContainingAll("A silence of 700 ms", "raise patience(duration)");
    }

    @Test
    void carefulTenantsPassWithTheNamespaceThatTheyKeep() {
        var result = explore(
                        "{apiVersion: gallery.reckon.dev/v1, kind: Mall, metadata: {name: a}, spec: {namespace: mall-east}}",
                        Drafts.CarefulTenants.class)
                .leavingOut("restart", "pause", "rush", "replace")
                .patience(Duration.ofSeconds(2))
                .run();

        assertThat(result.edits()).singleElement().asString().contains("mall-west");
    }

    @Test
    void carefulLoginsPassWithARotationAndLeaveNoRole() {
        Drafts.Server.reset();

        var result = shop(Drafts.CarefulLogins.class, "copy", "restore", "delete-namespace")
                .outside(Drafts.Server::view)
                .patience(Duration.ofSeconds(2))
                .run();

        assertThat(result.edits()).singleElement().asString().contains("exposed");
        assertThat(Drafts.Server.rolesOfAllRuns()).isEmpty();
    }
}
