package dev.reckon.internal.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Ref;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.removal.Survivors;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FleetRulesTest {
    private static final Ref PRIMARY = new Ref("hub", "a");
    private static final Access OLD = Access.parse("hub/old/value");
    private static final Access NEW = Access.parse("hub/new/value");
    private static final ClusterEntry ENTRY = new ClusterEntry("uid", Set.of(OLD), Set.of(), Set.of());

    private static boolean mayBeIt(Set<Access> named, FleetRules.Unreached unreached, Access... ofOthers) {
        return FleetRules.alias(ENTRY, "https://one", named, List.of(unreached), Set.of(ofOthers))
                .isPresent();
    }

    private static Existing child(String kind, int order, String marks) {
        return new Existing(StoredObject.of(
                new KindId("", "v1", kind),
                Span.of(Trees.bytes(
                        Documents.parse("{metadata: {namespace: ns, name: x, annotations: {reckon.dev/order: '" + order
                                + "', " + marks + "}}}")))));
    }

    private static Reason keep(Existing child, boolean needsThis, Existing... others) {
        return FleetRules.keep(
                child,
                PRIMARY,
                List.of(new FleetRules.Neighbour(
                        "b", needsThis, others.length == 0 ? null : () -> FleetRules.whileAlive(List.of(others)))));
    }

    @Test
    void unreachedSecretMayBeAClusterOnlyIfItWasOrMayHaveTakenThePlaceOfItsSecret() {
        assertThat(mayBeIt(Set.of(OLD), new FleetRules.Unreached(OLD, "https://two", true, false)))
                .isTrue();
        assertThat(mayBeIt(Set.of(NEW), new FleetRules.Unreached(NEW, "https://two", false, false)))
                .isTrue();
        assertThat(mayBeIt(Set.of(NEW), new FleetRules.Unreached(NEW, "https://one", true, false)))
                .isTrue();

        assertThat(mayBeIt(Set.of(NEW), new FleetRules.Unreached(NEW, "https://two", true, false)))
                .isFalse();
        assertThat(mayBeIt(Set.of(NEW), new FleetRules.Unreached(NEW, "https://one", false, false), NEW))
                .isFalse();
        assertThat(mayBeIt(Set.of(OLD, NEW), new FleetRules.Unreached(NEW, "https://one", false, false)))
                .isFalse();
    }

    @Test
    void strangerMayBeAClusterWhileItConnects() {
        assertThat(mayBeIt(Set.of(NEW), new FleetRules.Unreached(NEW, "https://two", true, true)))
                .isTrue();
    }

    @Test
    void clusterThatAnswersUnderItsNewNameIsNotOneAtAnotherAddress() {
        Access dead = Access.parse("hub/dead/value");
        ClusterEntry renamed = new ClusterEntry("uid", Set.of(OLD, NEW), Set.of(), Set.of());

        assertThat(FleetRules.alias(
                        renamed,
                        "https://one",
                        Set.of(NEW, dead),
                        List.of(new FleetRules.Unreached(dead, "https://two", false, false)),
                        Set.of()))
                .isEmpty();
    }

    @Test
    void needWaitsForItsUserInAnotherClusterAndNeverForItsOwnNeed() {
        String after = "reckon.dev/prune: 'true', reckon.dev/after: '@a ConfigMap/ns/x'";
        Existing middle = child("ConfigMap", 1, after);

        assertThat(keep(middle, true, child("ConfigMap", 2, after)))
                .hasToString("ConfigMap ns/x in the cluster b may need it");
        assertThat(keep(child("ConfigMap", 2, after), true, middle)).isNull();
        assertThat(keep(middle, true, child("ConfigMap", 2, after + ", reckon.dev/retain: 'true'")))
                .isNull();
    }

    @Test
    void clusterOutOfSightKeepsOnlyWhatItMayNeed() {
        Existing plain = child("ConfigMap", 0, "reckon.dev/prune: 'true'");

        assertThat(keep(plain, false)).isNull();
        assertThat(keep(plain, true)).isNotNull();
        assertThat(keep(child("Secret", 0, "reckon.dev/prune: 'false'"), false)).isNotNull();
    }

    @Test
    void onceChildStaysBesideDataInAnotherCluster() {
        Existing once = child("Secret", 0, "reckon.dev/prune: 'false'");

        assertThat(keep(once, false, child("PersistentVolumeClaim", 0, "a: b")).code())
                .isEqualTo(Survivors.Rule.BESIDE_DATA);
        assertThat(keep(once, false, child("ConfigMap", 1, "a: b"))).isNull();
    }
}
