package dev.reckon.internal.spec;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.Ref;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.support.Backoff;
import io.kubernetes.client.common.KubernetesObject;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The engine's configuration, with every default filled in.
 *
 * @param namespaces empty for all
 * @param namespaceSelector null unless it chooses the namespaces
 * @param shard narrows the primaries of every reconciler
 * @param maxRestarts 0 if restarts are not staged
 * @param election null without leader election
 * @param workstation null in a Pod, and if an installed leader is to be ignored
 * @param alsoRead the kinds that the {@code Cluster} bean may read besides those of the reconcilers
 * @param records null if they are neither signed nor copied, as in a pass with no server
 */
public record Settings(
        List<String> namespaces,
        @Nullable LabelSelector namespaceSelector,
        LabelSelector shard,
        Set<String> harmlessSecretKeys,
        Duration requestTimeout,
        Duration watchTimeout,
        Duration shutdownTimeout,

        int maxRestarts,
        boolean failFast,
        boolean events,

        @Nullable Election election,
        @Nullable Workstation workstation,
        List<Class<? extends KubernetesObject>> alsoRead,
        @Nullable Records records,
        Map<OperatorSpec, Tuning> reconcilers) {
    /**
     * What can differ between reconcilers.
     *
     * @param retries after the reconciler's own exceptions
     * @param debounce zero for none
     */
    public record Tuning(
            int workers,
            Duration passTimeout,
            Duration resync,
            Backoff backoff,
            Rate retries,
            Rate passes,
            Duration debounce) {}

    /** A limit on something that is done again and again. With 0 a second, there is none. */
    public record Rate(double perSecond, int burst) {
        public static final Rate UNLIMITED = new Rate(0, 1);
    }

    /** Returns those of passes that run in a test, with no application, where nothing is paced. */
    public static Settings ofTest(Collection<OperatorSpec> specs, List<String> namespaces) {
        Duration minute = Duration.ofMinutes(1);
        Tuning tuning = new Tuning(
                1, minute, minute, new Backoff(minute, minute), Rate.UNLIMITED, Rate.UNLIMITED, Duration.ZERO);
        Map<OperatorSpec, Tuning> reconcilers = new LinkedHashMap<>();
        specs.forEach(spec -> reconcilers.put(spec, tuning));
        return new Settings(
                namespaces,
                null,
                LabelSelector.ALL,
                Set.of(HARMLESS_KEYS.split(",", -1)),
                minute,
                minute,
                minute,
                Integer.parseInt(MAX_RESTARTS),
                false,
                true,
                null,
                null,
                List.of(),
                null,
                reconcilers);
    }

    /** Returns whether every reconciler that declares a kind can do without it. */
    public boolean isOptional(KindId kind) {
        List<OperatorSpec> users = reconcilers.keySet().stream()
                .filter(spec -> spec.hasClassFor(kind))
                .toList();
        return !users.isEmpty() && users.stream().allMatch(spec -> spec.isOptional(kind));
    }

    public boolean usesOtherClusters() {
        return reconcilers.keySet().stream()
                .anyMatch(spec -> !spec.ownsRemotely().isEmpty());
    }

    /** Returns those of a cluster other than the primaries'. All its namespaces are watched, and only on demand. */
    public Settings ofAnotherCluster() {
        return new Settings(
                List.of(),
                null,
                LabelSelector.ALL,
                harmlessSecretKeys,
                requestTimeout,
                watchTimeout,
                shutdownTimeout,
                0,
                false,
                false,
                null,
                null,
                List.of(),
                null,
                Map.of());
    }

    /** The name of this replica's Pod, or else of its machine. */
    public static final String HOST = requireNonNullElse(System.getenv("HOSTNAME"), "reckon");

    /** The default keys of Secrets whose values stay in messages. */
    public static final String HARMLESS_KEYS = "host,hostname,port,user,username,database,dbname";

    public static final String MAX_RESTARTS = "5";

    /**
     * How records are signed.
     *
     * @param namespace that of the Secret with the key
     * @param key empty to use that Secret
     * @param trusted the UIDs of the primaries whose records count with no signature, or {@code all}
     */
    public record Records(String namespace, String key, Set<String> trusted) {
        public static final int SHORTEST_KEY = 32;

        @Override
        public String toString() {
            return "Records[" + namespace + "]";
        }
    }

    /**
     * The Lease and its timings.
     *
     * @param home the namespace of the replicas
     */
    public record Election(
            Ref lease,
            String identity,
            String home,
            Duration leaseDuration,
            Duration renewDeadline,
            Duration retryPeriod) {}

    /**
     * What an application outside the cluster knows of its installed self.
     *
     * @param lease the one that it would compete for
     * @param application its name, as the name of a Lease has it
     */
    public record Workstation(Ref lease, String application) {}
}
