package dev.reckon.manifests;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.crds.CrdInstaller;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.webhook.WebhookSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Lays the manifests out in folders, and removes those that an earlier build wrote and this one does not. */
final class ManifestFiles {

    private ManifestFiles() {}

    /**
     * The plugin's settings.
     *
     * @param namespaces those that the operator watches; empty for all
     * @param migration whether the webhooks' RBAC allows rewriting stored objects
     * @param released null if the CRDs are compared with none
     */
    record Options(
            List<String> namespaces,
            boolean migration,

            @Nullable ReleasedCrds released) {}

    /** Returns warnings. */
    static List<String> write(Declarations found, Workload workload, Options options, Path resources, Path output)
            throws IOException {
        Account account = workload.account();
        List<String> namespaces = options.namespaces().stream()
                .map(String::strip)
                .distinct()
                .sorted()
                .toList();
        Map<String, ObjectNode> definitions = Crds.of(found);
        List<String> warnings = new ArrayList<>(VersionCheck.of(definitions, found));
        definitions.values().forEach(Crds::checkScale);
        warnings.addAll(Surprises.in(found.resources()));
        found.operators().stream()
                .filter(OperatorSpec::ownsAnyKind)
                .forEach(
                        operator -> warnings.add(
                                operator.type().getSimpleName()
                                        + " owns any kind, for which no RBAC is generated. Give it a @Grant of get, list, watch, create, patch and delete for each kind that its resources may have, or bind such a role to its account."));
        if (options.released() != null) {
            // Before anything is written, as the released ones may be in the very folder.
            warnings.addAll(options.released().check(definitions));
        }
        WebhookFiles webhooks = new WebhookFiles(found, account, List.of());
        webhooks.addConversions(definitions);
        boolean serves = !found.hooks().isEmpty();
        Map<String, String> crds = new TreeMap<>();
        definitions.forEach((name, crd) -> crds.put(name + ".yaml", Trees.yaml(List.of(crd))));
        Installation installation = Installation.of(found, warnings);
        warnings.addAll(Rbac.missingGrants(found.operators()));
        Rbac rbac = new Rbac(found.operators(), account);
        rbac.allowInstalling(installation.rules(account));
        definitions.forEach((name, crd) -> {
            if (crd.at("/spec/versions").size() > 1 && !crd.path("spec").has("conversion")) {
                rbac.allowReadingCrd(name);
            }
        });
        boolean runs = !found.operators().isEmpty() || serves;
        Map<String, String> everywhere = runs ? Map.of("rbac.yaml", Trees.yaml(rbac.clusterWide())) : Map.of();
        Map<String, String> namespaced =
                runs && !namespaces.isEmpty() ? Map.of("rbac.yaml", Trees.yaml(rbac.within(namespaces))) : Map.of();

        replace(resources.resolve("META-INF/reckon/crds"), crds);
        replace(
                output.resolve("crds"),
                kustomized(installation.crds().stream()
                        .collect(Collectors.toMap(
                                name -> name + ".yaml",
                                name -> Trees.yaml(List.of(Installation.forAdministrators(
                                        requireNonNull(definitions.get(name)), account)))))));
        Path list = resources.resolve(CrdInstaller.LIST_FILE);
        replace(
                requireNonNull(list.getParent()),
                runs ? Map.of(list.getFileName().toString(), installation.list(workload)) : Map.of());
        replace(output.resolve("rbac"), kustomized(everywhere));
        replace(output.resolve("rbac-namespaced"), kustomized(namespaced));
        replace(
                output.resolve("webhooks"),
                kustomized(
                        serves
                                ? Map.of("webhooks.yaml", Trees.yaml(webhooks.documents(options.migration())))
                                : Map.of()));
        replace(
                output.resolve("webhooks-namespaced"),
                kustomized(
                        serves && !namespaces.isEmpty()
                                ? Map.of(
                                        "webhooks.yaml",
                                        Trees.yaml(new WebhookFiles(found, account, namespaces)
                                                .documents(options.migration())))
                                : Map.of()));
        offer(
                output.resolve("operator"),
                kustomized(runs ? Map.of("deployment.yaml", workload.yaml()) : Map.of()),
                warnings);
        offer(
                output.resolve("chart"),
                runs ? new Chart(found, installation, rbac, workload, options.migration()).files() : Map.of(),
                warnings);
        Path nameFile = resources.resolve(WebhookSettings.NAME_FILE);
        replace(
                requireNonNull(nameFile.getParent()),
                serves ? Map.of(nameFile.getFileName().toString(), webhooks.name() + "\n") : Map.of());
        return warnings;
    }

    private static Map<String, String> kustomized(Map<String, String> files) {
        Map<String, String> all = new TreeMap<>(files);
        if (!files.isEmpty()) {
            ObjectNode kustomization = Trees.manifest("kustomize.config.k8s.io/v1beta1", "Kustomization");
            all.keySet().forEach(kustomization.putArray("resources")::add);
            all.put("kustomization.yaml", Trees.yaml(List.of(kustomization)));
        }
        return all;
    }

    private static void replace(Path folder, Map<String, String> files) throws IOException {
        new GeneratedFolder(folder).replace(files);
    }

    /** A project may have written its own chart or Deployment in that place, and must still build. */
    private static void offer(Path folder, Map<String, String> files, List<String> warnings) throws IOException {
        Optional<Path> own = new GeneratedFolder(folder).inTheWayOf(files);
        if (own.isPresent()) {
            warnings.add(own.get() + " was not generated, so nothing is written to " + folder
                    + ". Move it to get the generated files.");
        } else {
            replace(folder, files);
        }
    }
}
