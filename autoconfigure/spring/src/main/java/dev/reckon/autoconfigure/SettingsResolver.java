package dev.reckon.autoconfigure;

import static dev.reckon.internal.spec.PropertyChecks.check;
import static dev.reckon.internal.spec.PropertyChecks.count;
import static dev.reckon.internal.spec.PropertyChecks.time;
import static java.util.Objects.requireNonNullElse;

import dev.reckon.Ref;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.Names;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.spec.InvalidSetupException;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Backoff;
import io.kubernetes.client.common.KubernetesObject;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks the properties, and turns them into the engine's settings. */
final class SettingsResolver {
    private static final Pattern NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?");
    private static final Duration YEAR = Duration.ofDays(365);
    // OkHttp's limit.
    private static final Duration LONGEST_TIMEOUT = Duration.ofDays(24);

    private final ReckonProperties properties;
    private final Collection<OperatorSpec> specs;

    SettingsResolver(ReckonProperties properties, Collection<OperatorSpec> specs) {
        this.properties = properties;
        this.specs = specs;
    }

    Settings resolve(
            String applicationName,
            boolean inPod,
            Supplier<String> defaultNamespace,
            List<Class<? extends KubernetesObject>> alsoRead) {
        List<String> names = specs.stream().map(OperatorSpec::name).sorted().toList();
        for (String name : properties.reconcilers().keySet()) {
            check(names.contains(name), "reconcilers." + name, "names no reconciler", "Use one of " + names + ".");
        }
        List<String> namespaces =
                properties.namespaces().stream().distinct().sorted().toList();
        namespaces.forEach(namespace -> checkNamespace("namespaces", namespace));
        LabelSelector shard = selector("label-selector", properties.labelSelector());
        LabelSelector chosen = selector("namespace-selector", properties.namespaceSelector());
        check(
                chosen.isAll() || namespaces.isEmpty(),
                "namespace-selector",
                "is set together with reckon.namespaces",
                "Set only one of them.");
        Map<OperatorSpec, Settings.Tuning> reconcilers = new LinkedHashMap<>();
        for (OperatorSpec spec : specs) {
            ReckonProperties.Overrides overrides =
                    properties.reconcilers().getOrDefault(spec.name(), ReckonProperties.Overrides.NONE);
            if (!Boolean.FALSE.equals(overrides.enabled())) {
                checkCondition(spec, reconcilers.keySet());
                checkFormerNames(spec, reconcilers.keySet());
                reconcilers.put(spec, tuning("reconcilers." + spec.name() + ".", overrides));
            }
        }

        ReckonProperties.LeaderElection election = properties.leaderElection();
        List<String> places = chosen.isAll() ? namespaces : List.of("labels:" + chosen);
        String stem = applicationName.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        Ref lease = new Ref(
                election.namespace().isEmpty() ? defaultNamespace.get() : election.namespace(),
                election.leaseName().isEmpty() ? leaseName(stem, places, shard) : election.leaseName());
        boolean elects = requireNonNullElse(election.enabled(), inPod);
        if (elects && election.leaseName().isEmpty()) {
            checkDefaultLease(applicationName, reconcilers.keySet(), places, shard);
        }
        return new Settings(
                namespaces,
                chosen.isAll() ? null : chosen,
                shard,
                properties.harmlessSecretKeys().stream()
                        .flatMap(keys -> Stream.of(keys.split(",", -1)))
                        .map(Redactor::plainKey)
                        .collect(Collectors.toUnmodifiableSet()),
                time("request-timeout", properties.requestTimeout(), LONGEST_TIMEOUT),
                time("watch-timeout", properties.watchTimeout(), LONGEST_TIMEOUT),
                time("shutdown-timeout", properties.shutdownTimeout(), YEAR),
                properties.restarts().maxConcurrent() == 0
                        ? 0
                        : count("restarts.max-concurrent", properties.restarts().maxConcurrent(), 1_000_000),
                properties.failFast(),
                properties.events().enabled(),
                elects ? election(lease, defaultNamespace) : null,
                inPod || election.ignoreHolder() ? null : new Settings.Workstation(lease, stem),
                alsoRead,
                records(defaultNamespace),
                reconcilers);
    }

    private Settings.Records records(Supplier<String> defaultNamespace) {
        String key = properties.recordKey().strip();
        check(
                key.isEmpty() || key.length() >= Settings.Records.SHORTEST_KEY,
                "record-key",
                "is too short to be safe",
                "Give it at least " + Settings.Records.SHORTEST_KEY
                        + " random characters, as from openssl rand -hex 32.");
        for (String uid : properties.trustedRecords()) {
            check(
                    uid.matches("all|[0-9a-f-]{36}"),
                    "trusted-records",
                    "has \"" + uid + "\"",
                    "Give it the UIDs of resources, or all.");
        }
        return new Settings.Records(defaultNamespace.get(), key, Set.copyOf(properties.trustedRecords()));
    }

    private Settings.Tuning tuning(String prefix, ReckonProperties.Overrides own) {
        Duration initial = timeOf(prefix, "backoff-initial", own.backoffInitial(), properties.backoffInitial());
        Duration max = timeOf(prefix, "backoff-max", own.backoffMax(), properties.backoffMax());
        check(
                initial.compareTo(max) <= 0,
                (own.backoffInitial() == null ? "" : prefix) + "backoff-initial",
                "is longer than backoff-max",
                "Shorten it.");
        return new Settings.Tuning(
                own.workers() == null
                        ? count("workers", properties.workers(), 10_000)
                        : count(prefix + "workers", own.workers(), 10_000),
                timeOf(prefix, "pass-timeout", own.passTimeout(), properties.passTimeout()),
                timeOf(prefix, "resync", own.resync(), properties.resync()),
                new Backoff(initial, max),
                new Settings.Rate(
                        rate(prefix, "retries-per-second", own.retriesPerSecond(), properties.retriesPerSecond()),
                        own.retryBurst() == null
                                ? count("retry-burst", properties.retryBurst(), 1_000_000)
                                : count(prefix + "retry-burst", own.retryBurst(), 1_000_000)),
                new Settings.Rate(
                        rate(prefix, "passes-per-second", own.passesPerSecond(), properties.passesPerSecond()), 1),
                requireNonNullElse(own.debounce(), properties.debounce()).isZero()
                        ? Duration.ZERO
                        : timeOf(prefix, "debounce", own.debounce(), properties.debounce()));
    }

    private Settings.Election election(Ref name, Supplier<String> defaultNamespace) {
        ReckonProperties.LeaderElection election = properties.leaderElection();
        Duration lease = time("leader-election.lease-duration", election.leaseDuration(), LONGEST_TIMEOUT);
        Duration renew = time("leader-election.renew-deadline", election.renewDeadline(), LONGEST_TIMEOUT);
        Duration retry = time("leader-election.retry-period", election.retryPeriod(), LONGEST_TIMEOUT);
        check(
                renew.compareTo(lease) < 0,
                "leader-election.renew-deadline",
                "is not shorter than lease-duration, so two replicas could write at once",
                "Shorten it.");
        check(
                retry.compareTo(renew) < 0,
                "leader-election.retry-period",
                "is not shorter than renew-deadline, so no leader would last",
                "Shorten it.");
        check(
                NAME.matcher(name.name()).matches(),
                "leader-election.lease-name",
                "is not a valid name",
                "Use lower-case letters, digits, dots and dashes.");
        checkNamespace("leader-election.namespace", name.namespace());
        // The random part keeps a restarted container from taking its predecessor's claim for its own.
        String identity = Settings.HOST + "_" + UUID.randomUUID();
        return new Settings.Election(name, identity, defaultNamespace.get(), lease, renew, retry);
    }

    private static void checkDefaultLease(
            String applicationName, Set<OperatorSpec> enabled, List<String> namespaces, LabelSelector shard) {
        check(
                !applicationName.isEmpty(),
                "leader-election.lease-name",
                "is not set, and the application has no name",
                "Set it, or spring.application.name.");
        for (OperatorSpec spec : enabled) {
            check(
                    namespaces.isEmpty()
                            || !shard.isAll()
                            || KindId.info(spec.primary()).namespaced(),
                    "namespaces",
                    "would give each list of namespaces its own leader, and all of them would reconcile every "
                            + spec.primaryKind().name() + ", which has no namespace",
                    "Set reckon.leader-election.lease-name, or divide them with reckon.label-selector.");
        }
    }

    private static String leaseName(String stem, List<String> namespaces, LabelSelector shard) {
        String name = ("reckon-" + stem.substring(0, Math.min(stem.length(), 200))).replaceAll("-+$", "");
        return namespaces.isEmpty() && shard.isAll()
                ? name
                : name + "-" + Long.toHexString(Digest.of(String.join(",", namespaces) + ";" + shard));
    }

    private static LabelSelector selector(String property, String text) {
        try {
            return LabelSelector.parse(text);
        } catch (IllegalArgumentException e) {
            throw new InvalidSetupException(
                    "The property reckon." + property + " is wrong.", String.valueOf(e.getMessage()));
        }
    }

    private static void checkCondition(OperatorSpec spec, Set<OperatorSpec> earlier) {
        for (OperatorSpec other : earlier) {
            boolean overlap =
                    spec.primaryKind().equals(other.primaryKind()) && !(takesAPart(spec) && takesAPart(other));
            if (overlap && spec.keepsCondition() && spec.condition().equals(other.condition())) {
                throw new InvalidSetupException(
                        "The reconcilers " + other.name() + " and " + spec.name() + " both keep the condition "
                                + spec.condition() + " of " + spec.primaryKind().name() + ".",
                        "Give one of them another, with @Operator(condition = \"...\").");
            }
        }
    }

    private static boolean takesAPart(OperatorSpec spec) {
        return spec.selectors().containsKey(spec.primaryKind()) || spec.sharesPrimaries();
    }

    private static void checkFormerNames(OperatorSpec spec, Set<OperatorSpec> earlier) {
        for (OperatorSpec other : earlier) {
            if (spec.primaryKind().equals(other.primaryKind()) && !Collections.disjoint(spec.names(), other.names())) {
                throw new InvalidSetupException(
                        "The reconcilers " + other.name() + " and " + spec.name()
                                + " would take each other's children.",
                        "Remove the name that they share from formerNames.");
            }
        }
    }

    private static void checkNamespace(String property, String namespace) {
        check(
                Names.DNS_LABEL.matcher(namespace).matches(),
                property,
                "has \"" + namespace + "\", which is not a namespace's name",
                "Use lower-case letters, digits and dashes.");
    }

    private static Duration timeOf(String prefix, String property, @Nullable Duration own, Duration shared) {
        return own == null ? time(property, shared, YEAR) : time(prefix + property, own, YEAR);
    }

    private static double rate(String prefix, String property, @Nullable Double own, double shared) {
        double value = requireNonNullElse(own, shared);
        check(
                value == 0 || (value >= 0.001 && value <= 1_000_000),
                (own == null ? "" : prefix) + property,
                "is " + value,
                "Set it between 0.001 and 1000000, or to 0 for no limit.");
        return value;
    }
}
