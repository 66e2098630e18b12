package dev.reckon.manifests;

import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.rbac.Rights;
import dev.reckon.internal.rbac.Rights.Resource;
import dev.reckon.internal.runtime.SpareBindings;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.schema.Grant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The {@link Rights} of some operators, as roles of their service account. */
final class Rbac {
    private static final String GROUP = "rbac.authorization.k8s.io";

    private final Account account;
    private final Rights rights;
    private ArrayNode installation = Trees.JSON.createArrayNode();
    private final Set<String> crds = new TreeSet<>();

    Rbac(List<OperatorSpec> operators, Account account) {
        this.account = account;
        this.rights = new Rights(operators);
        for (OperatorSpec operator : operators) {
            if (Stream.of(operator.type().getAnnotationsByType(Grant.class))
                    .anyMatch(grant -> grant.resource().isBlank() || grant.verbs().length == 0)) {
                throw new ManifestException("A @Grant of " + operator.type().getName()
                        + " grants nothing. Give it a resource and at least one verb.");
            }
        }
    }

    /** Lets the operator check at its start whether the versions of a kind have a conversion. */
    void allowReadingCrd(String name) {
        crds.add(name);
    }

    void allowInstalling(ArrayNode rules) {
        installation = rules;
    }

    /** For an operator that watches every namespace. */
    List<ObjectNode> clusterWide() {
        List<ObjectNode> documents = ownNamespace();
        addRole(documents, account.name(), null, rules(resource -> true));
        return documents;
    }

    /** For one that watches some. It has ClusterRoles only for its CRDs and for cluster-scoped kinds. */
    List<ObjectNode> within(List<String> namespaces) {
        List<ObjectNode> documents = ownNamespace();
        for (String namespace :
                new TreeSet<>(namespaces.stream().map(String::strip).toList())) {
            Account.requireLabel("watchedNamespaces", namespace);
            ArrayNode rules = rules(Resource::namespaced);
            if (!installation.isEmpty()) {
                // It has a ClusterRole anyway. The operator binds this one itself.
                rules.addAll(spare(account.name()));
                documents.add(named(GROUP + "/v1", "ClusterRole", SpareBindings.roleOf(account.name(), namespace), null)
                        .set("rules", rules));
            }
            addRole(documents, account.name(), namespace, rules);
        }
        // The same name as the cluster-wide role, so that applying this variant takes that one's rights away.
        addRole(documents, account.name(), null, rules(resource -> !resource.namespaced()));
        return documents;
    }

    /**
     * Returns the rules for its own namespace, for each watched one and for the cluster, which a chart makes roles of.
     */
    ObjectNode byScope(String binding) {
        ObjectNode scopes = Trees.object();
        scopes.putArray("own").add(leases()).add(recordKey());
        scopes.putArray("spare").addAll(spare(binding));
        return scopes.set("namespaced", rules(Resource::namespaced))
                .set("cluster", rules(resource -> !resource.namespaced()));
    }

    /** One rule for all the resources of a group that have the same verbs. */
    private ArrayNode rules(Predicate<Resource> wanted) {
        Map<Map.Entry<String, Set<String>>, Set<String>> alike = new LinkedHashMap<>();
        rights.verbs().forEach((resource, allowed) -> {
            if (wanted.test(resource)) {
                alike.computeIfAbsent(Map.entry(resource.group(), allowed), first -> new TreeSet<>())
                        .add(resource.name());
            }
        });
        ArrayNode rules = Trees.JSON.createArrayNode();
        alike.forEach((key, resources) -> rules.add(rule(key.getKey(), resources, key.getValue())));
        for (Grant grant : rights.byName()) {
            if (wanted.test(new Resource(grant.group(), grant.resource(), !grant.clusterScoped()))) {
                rules.add(byName(grant.group(), grant.resource(), List.of(grant.verbs()), List.of(grant.names())));
            }
        }
        Set<String> readable = new TreeSet<>(crds);
        if (!rules.isEmpty()) {
            // They alone are not worth a ClusterRole, since discovery tells a teardown too.
            readable.addAll(rights.crds());
        }
        if (!readable.isEmpty() && wanted.test(new Resource("", "", false))) {
            rules.add(byName("apiextensions.k8s.io", "customresourcedefinitions", List.of("get"), readable));
        }
        return rules;
    }

    static ObjectNode rule(String group, Iterable<String> resources, Iterable<String> allowed) {
        ObjectNode rule = Trees.object();
        rule.putArray("apiGroups").add(group);
        resources.forEach(rule.putArray("resources")::add);
        allowed.forEach(rule.putArray("verbs")::add);
        return rule;
    }

    static ObjectNode byName(String group, String resource, List<String> verbs, Collection<String> names) {
        ObjectNode rule = rule(group, List.of(resource), verbs);
        names.forEach(rule.putArray("resourceNames")::add);
        return rule;
    }

    /** Returns what it takes to keep the rights in a watched namespace while that is being deleted. */
    private static List<ObjectNode> spare(String binding) {
        return List.of(
                byName(GROUP, "rolebindings", List.of("get"), List.of(binding)),
                byName(
                        GROUP,
                        "rolebindings",
                        List.of("create", "delete", "get", "patch"),
                        List.of(SpareBindings.nameOf(binding))));
    }

    private List<ObjectNode> ownNamespace() {
        List<ObjectNode> documents = new ArrayList<>();
        documents.add(named("v1", "ServiceAccount", account.name(), account.namespace()));

        addRole(
                documents,
                account.name() + "-election",
                account.namespace(),
                Trees.JSON.createArrayNode().add(leases()));

        addRole(
                documents,
                account.name() + "-records",
                account.namespace(),
                Trees.JSON.createArrayNode().add(recordKey()));
        addRole(documents, account.name() + "-crds", null, installation);
        return documents;
    }

    private ObjectNode leases() {
        return rule("coordination.k8s.io", List.of("leases"), rights.onLeases());
    }

    // Whether a reconciler remembers anything shows only when it runs. It uses this only if it does.
    private static ObjectNode recordKey() {
        ObjectNode key = rule("", List.of("secrets"), Rights.ON_RECORD_KEY);
        key.putArray("resourceNames").add(Marks.RECORD_KEY);
        return key;
    }

    void addRole(List<ObjectNode> documents, String name, @Nullable String namespace, ArrayNode rules) {
        if (rules.isEmpty()) {
            return;
        }
        String kind = namespace == null ? "ClusterRole" : "Role";
        documents.add(named(GROUP + "/v1", kind, name, namespace).set("rules", rules));
        ObjectNode binding = named(GROUP + "/v1", kind + "Binding", name, namespace);
        binding.putObject("roleRef").put("apiGroup", GROUP).put("kind", kind).put("name", name);
        binding.putArray("subjects")
                .addObject()
                .put("kind", "ServiceAccount")
                .put("name", account.name())
                .put("namespace", account.namespace());
        documents.add(binding);
    }

    static ObjectNode named(String apiVersion, String kind, String name, @Nullable String namespace) {
        ObjectNode object = Trees.manifest(apiVersion, kind);
        ObjectNode metadata = object.putObject("metadata").put("name", name);
        if (namespace != null) {
            metadata.put("namespace", namespace);
        }
        return object;
    }

    /** Returns a warning for each operator that writes roles or bindings, and may not give more than it has. */
    static List<String> missingGrants(List<OperatorSpec> operators) {
        List<String> warnings = new ArrayList<>();
        for (OperatorSpec operator : operators) {
            Set<String> granted = Stream.of(operator.type().getAnnotationsByType(Grant.class))
                    .flatMap(grant -> Stream.of(grant.verbs()))
                    .collect(Collectors.toSet());
            Stream.concat(operator.owns().stream(), operator.writes().stream())
                    .map(KindId::of)
                    .filter(kind -> kind.group().equals(GROUP) && !granted.contains("*"))
                    .forEach(kind -> {
                        String verb = kind.name().endsWith("Binding") ? "bind" : "escalate";
                        if (!granted.contains(verb)) {
                            warnings.add(operator.type().getSimpleName() + " writes " + kind.name()
                                    + "s, and the server refuses one that gives rights which the operator lacks. To allow that, add @Grant(group = \""
                                    + GROUP + "\", resource = \"clusterroles\", verbs = \"" + verb
                                    + "\", names = \"<the role>\"), or the same for \"roles\".");
                        }
                    });
        }
        return warnings;
    }
}
