package dev.reckon.migration;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** A Shop's children, from fabric8's builders. Both operators use them as they are. */
record Manifests(String namespace, String name, Map<String, String> settings) {
    Secret password() {
        return new SecretBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName(name)
                .endMetadata()
                .addToStringData("password", UUID.randomUUID().toString())
                .build();
    }

    ConfigMap config() {
        return new ConfigMapBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName(name)
                .endMetadata()
                .withData(settings)
                .build();
    }

    Deployment deployment() {
        List<EnvVar> variables = new TreeMap<>(settings)
                .entrySet().stream()
                        .map(each -> new EnvVar(each.getKey(), each.getValue(), null))
                        .toList();
        return new DeploymentBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName(name)
                .endMetadata()
                .withNewSpec()
                .withNewSelector()
                .addToMatchLabels("shop", name)
                .endSelector()
                .withNewTemplate()
                .withNewMetadata()
                .addToLabels("shop", name)
                .endMetadata()
                .withNewSpec()
                .addNewContainer()
                .withName("main")
                .withImage("shop:1")
                .withEnv(variables)
                .endContainer()
                .endSpec()
                .endTemplate()
                .endSpec()
                .build();
    }
}
