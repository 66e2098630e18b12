package dev.reckon.manifests;

import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.webhook.WebhookSettings;
import dev.reckon.internal.webhook.WebhookSpec;
import dev.reckon.schema.Crd;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The CRDs that an operator installs itself, and the rights that it needs for that.
 *
 * @param converts whether any of them has converters
 */
record Installation(List<String> crds, boolean converts) {
    /**
     * Leaves out the kinds that are probably someone else's: those in a group in which the module neither reconciles
     * nor reviews anything, unless a class says otherwise by having {@link Crd}.
     */
    static Installation of(Declarations found, List<String> warnings) {
        Set<String> groups = Stream.concat(
                        found.operators().stream().map(OperatorSpec::primaryKind),
                        found.hooks().stream().map(WebhookSpec::kind))
                .map(KindId::group)
                .collect(Collectors.toSet());
        Set<String> own = found.resources().stream()
                .filter(type -> groups.isEmpty()
                        || groups.contains(KindId.of(type).group())
                        || type.isAnnotationPresent(Crd.class))
                .map(type -> KindId.info(type).resource())
                .collect(Collectors.toCollection(TreeSet::new));
        found.resources().stream()
                .filter(type -> !own.contains(KindId.info(type).resource()))
                .forEach(
                        type -> warnings.add(
                                "The CRD of " + type.getSimpleName()
                                        + " is not installed, since no reconciler here is for its group, and it might replace someone else's. If it is theirs, mark the class @Crd(external = true). If it is yours, mark it @Crd."));
        return new Installation(
                List.copyOf(own),
                found.hooks().stream()
                        .anyMatch(hook -> hook.role() == WebhookSpec.Role.CONVERT && own.contains(hook.resource())));
    }

    /** Returns the rules of a ClusterRole that is called as the account is, with {@code -crds} after it. */
    ArrayNode rules(Account account) {
        ArrayNode rules = Trees.JSON.createArrayNode();
        if (!crds.isEmpty()) {
            rules.add(Rbac.byName(
                    "apiextensions.k8s.io", "customresourcedefinitions", List.of("create", "get", "patch"), crds));
        }
        if (converts) {
            // It takes the conversion out once its Service has gone, and then gives up these rights.
            rules.add(Rbac.byName(
                    "",
                    "services",
                    List.of("get", "list", "watch"),
                    List.of(WebhookSettings.objectName(account.name()))));
            rules.add(Rbac.byName(
                    "rbac.authorization.k8s.io",
                    "clusterrolebindings",
                    List.of("delete"),
                    List.of(account.name() + "-crds")));
        }
        return rules;
    }

    /** Returns the file that tells the application what to install. */
    String list(Workload workload) {
        ObjectNode list = Trees.object()
                .put("operator", workload.account().name())
                .put("release", Chart.semantic(workload.version()));
        crds.forEach(list.putArray("crds")::add);
        return Trees.yaml(List.of(list));
    }

    /** Returns a CRD as an administrator installs it. */
    static ObjectNode forAdministrators(ObjectNode crd, Account account) {
        ObjectNode copy = crd.deepCopy();
        copy.withObjectProperty("metadata")
                .putObject("annotations")
                .put(Marks.INSTALLED_BY, account.name())
                // An apply on the client's side fails for a large one, and its deletion takes every resource.
                .put("argocd.argoproj.io/sync-options", "ServerSideApply=true,Prune=false,Delete=false");
        return copy;
    }
}
