package dev.reckon.autoconfigure;

import dev.reckon.internal.plan.Concern;
import dev.reckon.internal.plan.PlanReport;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.webhook.WebhookSettings;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code reckon.*} properties.
 *
 * @param enabled Whether Reckon runs at all.
 * @param kubeconfig Kubeconfig files, separated as in KUBECONFIG. By default KUBECONFIG, then the pod's service
 *     account, then ~/.kube/config.
 * @param context Kubeconfig context to use instead of the current one.
 * @param namespaces Namespaces to watch. By default all.
 * @param namespaceSelector Label selector that chooses the namespaces to watch, while the operator runs.
 * @param roleBinding Name of the generated RoleBinding in each watched namespace, whose rights are then kept while that
 *     namespace is being deleted.
 * @param labelSelector Label selector that narrows the primaries of every reconciler, making this replica a shard.
 * @param workers Passes that each reconciler may run at once.
 * @param passTimeout Time after which a pass is interrupted and may write no more.
 * @param resync Time between the passes that ask the server about each child of a resource.
 * @param backoffInitial Delay before the first retry of a failed pass.
 * @param backoffMax Longest delay between retries.
 * @param retriesPerSecond Retries a second after a reconciler's own exceptions, for all its resources. 0 is no limit.
 * @param retryBurst Retries that may run at once before that limit applies.
 * @param passesPerSecond Passes that each reconciler may start in a second. 0 is no limit.
 * @param debounce Time for which changes are gathered before their pass.
 * @param harmlessSecretKeys Keys of Secrets whose values are not removed from messages. Case and punctuation do not
 *     count.
 * @param requestTimeout Time limit of one request to the API server.
 * @param watchTimeout Silence after which a watch is opened again.
 * @param shutdownTimeout Time that running passes get to end at shutdown.
 * @param failFast Whether start-up fails when a CRD, a permission or the API server is missing, instead of waiting for
 *     it.
 * @param trimHeap Whether to ask for a full garbage collection whenever the heap has grown by a quarter.
 * @param recordKey Key that signs what is remembered of each resource. By default one is made, in a Secret.
 * @param trustedRecords UIDs of the resources whose records count at this start with no signature, or all.
 * @param reconcilers Overrides by reconciler name.
 */
@ConfigurationProperties("reckon")
record ReckonProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("") String kubeconfig,
        @DefaultValue("") String context,
        @DefaultValue List<String> namespaces,
        @DefaultValue("") String namespaceSelector,
        @DefaultValue("") String roleBinding,
        @DefaultValue("") String labelSelector,
        @DefaultValue("8") int workers,
        @DefaultValue("5m") Duration passTimeout,
        @DefaultValue("10h") Duration resync,

        @DefaultValue("5ms") Duration backoffInitial,
        @DefaultValue("5m") Duration backoffMax,
        @DefaultValue("10") double retriesPerSecond,
        @DefaultValue("100") int retryBurst,
        @DefaultValue("0") double passesPerSecond,
        @DefaultValue("0") Duration debounce,
        @DefaultValue(Settings.HARMLESS_KEYS) List<String> harmlessSecretKeys,
        @DefaultValue("30s") Duration requestTimeout,
        @DefaultValue("70s") Duration watchTimeout,
        @DefaultValue("20s") Duration shutdownTimeout,
        @DefaultValue("false") boolean failFast,
        @DefaultValue("false") boolean trimHeap,
        @DefaultValue("") String recordKey,
        @DefaultValue List<String> trustedRecords,
        @DefaultValue Events events,

        @DefaultValue Restarts restarts,
        @DefaultValue LeaderElection leaderElection,
        @DefaultValue Crds crds,
        @DefaultValue Webhooks webhooks,
        @DefaultValue Plan plan,
        @DefaultValue Map<String, Overrides> reconcilers) {
    /**
     * Kubernetes Events.
     *
     * @param enabled Whether to raise Kubernetes Events.
     */
    record Events(@DefaultValue("true") boolean enabled) {}

    /**
     * The application's CRDs.
     *
     * @param install Whether to install the generated CRDs at the start, and upgrade them.
     * @param takeOver Whether to upgrade a CRD too that has come from elsewhere.
     * @param annotations Annotations to put on them.
     */
    record Crds(
            @DefaultValue("false") boolean install,
            @DefaultValue("false") boolean takeOver,
            @DefaultValue Map<String, String> annotations) {}

    /**
     * Staged restarts.
     *
     * @param maxConcurrent Resources whose Pods may be restarting at once for a reason other than their own edit. 0 is
     *     no limit.
     */
    record Restarts(@DefaultValue(Settings.MAX_RESTARTS) int maxConcurrent) {}

    /**
     * Leader election.
     *
     * @param enabled Whether replicas elect one leader through a Lease. By default they do in a Pod.
     * @param ignoreHolder Whether to start outside a Pod although an installed leader runs the same reconcilers.
     * @param leaseName Name of the Lease. By default the application's name, or else its package, with a digest of any
     *     scope.
     * @param namespace Namespace of the Lease. By default the context's or the pod's.
     * @param leaseDuration Time after the last renewal at which a standby may take over.
     * @param renewDeadline Time after the last renewal at which the leader stops writing.
     * @param retryPeriod Time between attempts to take or renew the Lease.
     */
    record LeaderElection(
            @Nullable Boolean enabled,
            @DefaultValue("false") boolean ignoreHolder,
            @DefaultValue("") String leaseName,
            @DefaultValue("") String namespace,
            @DefaultValue("15s") Duration leaseDuration,
            @DefaultValue("10s") Duration renewDeadline,
            @DefaultValue("2s") Duration retryPeriod) {}

    /**
     * Admission and conversion webhooks. With no such bean, none of these has any effect.
     *
     * @param enabled Whether to serve the application's webhooks.
     * @param port Port of the webhooks' TLS server.
     * @param url Address at which the API server reaches an operator outside the cluster, which then registers itself.
     * @param address Address to listen on. By default loopback if the URL is, and otherwise all.
     * @param name Name of the webhook configurations, their Service and their Secret. By default that of the generated
     *     manifests.
     * @param certificate Where the certificate comes from: generated and rotated by Reckon, or read from the Secret.
     * @param sslBundle Spring SSL bundle to take the certificate from instead. Its trust store becomes the caBundle.
     * @param certificateValidity Lifetime of a generated certificate. It is replaced after two thirds.
     * @param rotationOverlap Time that each step of a rotation gets to reach every API server and replica. A rotation
     *     trusts both authorities, then switches, then drops the old one. A deleted Secret is replaced in the same way.
     * @param shutdownDelay Time for which the webhooks are still served at shutdown. By default 5s, since the API
     *     server learns late that a Pod is ending, or none with a URL.
     * @param migrateStorage Whether to rewrite the objects of kinds with converters in their storage version.
     */
    record Webhooks(
            @DefaultValue("true") boolean enabled,
            @DefaultValue("" + WebhookSettings.DEFAULT_PORT) int port,
            @Nullable URI url,
            @Nullable InetAddress address,
            @DefaultValue("") String name,
            @DefaultValue("generated") WebhookSettings.Certificate certificate,
            @DefaultValue("") String sslBundle,
            @DefaultValue("90d") Duration certificateValidity,
            @DefaultValue("1m") Duration rotationOverlap,
            @Nullable Duration shutdownDelay,
            @DefaultValue("false") boolean migrateStorage) {}

    /**
     * A plan, which prints what the reconcilers would change and exits.
     *
     * @param enabled Whether to plan in place of running.
     * @param format What is printed.
     * @param output File that the plan is also written to, as JSON.
     * @param failOn What makes the exit code 2.
     * @param reconciler The only reconciler to plan.
     * @param namespace The only namespace whose resources are planned.
     * @param name The only name of resources to plan.
     * @param manifests Files of manifests to take as applied.
     */
    record Plan(
            @DefaultValue("false") boolean enabled,
            @DefaultValue("text") PlanReport.Format format,
            @DefaultValue("") String output,
            @DefaultValue("changes") List<Concern> failOn,
            @DefaultValue("") String reconciler,
            @DefaultValue("") String namespace,
            @DefaultValue("") String name,
            @DefaultValue List<String> manifests) {}

    /** What one reconciler does differently. */
    record Overrides(
            @Nullable Boolean enabled,
            @Nullable Integer workers,
            @Nullable Duration passTimeout,
            @Nullable Duration resync,
            @Nullable Duration backoffInitial,
            @Nullable Duration backoffMax,
            @Nullable Double retriesPerSecond,
            @Nullable Integer retryBurst,
            @Nullable Double passesPerSecond,
            @Nullable Duration debounce) {
        static final Overrides NONE = new Overrides(null, null, null, null, null, null, null, null, null, null);
    }
}
