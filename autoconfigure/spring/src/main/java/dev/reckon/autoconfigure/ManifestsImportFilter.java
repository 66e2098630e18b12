package dev.reckon.autoconfigure;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;

/** Leaves out the integration's manifests support, which logs four warnings at each start, unless it is asked for. */
final class ManifestsImportFilter implements AutoConfigurationImportFilter, EnvironmentAware {
    private static final String MANIFESTS =
            "io.kubernetes.client.spring.extended.manifests.config.KubernetesManifestsAutoConfiguration";

    private boolean wanted;

    @Override
    public void setEnvironment(Environment environment) {
        wanted = environment.getProperty("kubernetes.manifests.enabled", Boolean.class, false);
    }

    @Override
    public boolean[] match(@Nullable String[] candidates, AutoConfigurationMetadata metadata) {
        boolean[] matches = new boolean[candidates.length];
        for (int i = 0; i < candidates.length; i++) {
            matches[i] = wanted || !MANIFESTS.equals(candidates[i]);
        }
        return matches;
    }
}
