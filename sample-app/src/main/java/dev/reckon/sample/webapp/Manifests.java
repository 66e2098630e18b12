package dev.reckon.sample.webapp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reckon.Untyped;
import io.kubernetes.client.openapi.models.V1Container;
import io.kubernetes.client.openapi.models.V1ContainerPort;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1DeploymentSpec;
import io.kubernetes.client.openapi.models.V1EnvFromSource;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1JobSpec;
import io.kubernetes.client.openapi.models.V1LabelSelector;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1PodSpec;
import io.kubernetes.client.openapi.models.V1PodTemplateSpec;
import io.kubernetes.client.openapi.models.V1SecretEnvSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.springframework.core.io.ClassPathResource;

/** What a WebApp's children look like. */
final class Manifests {
    static final String LABEL = "samples.reckon.dev/webapp";

    private Manifests() {}

    static V1Job migration(WebApp app) {
        V1PodSpec pod = new V1PodSpec()
                .restartPolicy("Never")
                .addContainersItem(container(app).name("migrate").addArgsItem("migrate"));
        return new V1Job()
                .spec(new V1JobSpec().ttlSecondsAfterFinished(60).template(new V1PodTemplateSpec().spec(pod)));
    }

    static V1Deployment deployment(WebApp app) {
        Map<String, String> labels = Map.of(LABEL, app.name());
        V1Container container = container(app)
                .name("app")
                .addPortsItem(new V1ContainerPort().name("http").containerPort(8080));
        return new V1Deployment()
                .spec(new V1DeploymentSpec()
                        .replicas(app.spec().replicas())
                        .selector(new V1LabelSelector().matchLabels(labels))
                        .template(new V1PodTemplateSpec()
                                .metadata(new V1ObjectMeta().labels(labels))
                                .spec(new V1PodSpec().addContainersItem(container))));
    }

    static Untyped service(WebApp app) {
        return load("service.yaml", app);
    }

    static Untyped serviceMonitor(WebApp app) {
        return load("service-monitor.yaml", app);
    }

    private static V1Container container(WebApp app) {
        return new V1Container()
                .image(app.spec().image() + ":" + app.spec().version())
                .addEnvFromItem(new V1EnvFromSource()
                        .secretRef(new V1SecretEnvSource().name(app.spec().secret())));
    }

    private static Untyped load(String file, WebApp app) {
        try {
            return Untyped.parse(new ClassPathResource("webapp/" + file)
                    .getContentAsString(UTF_8)
                    .replace("$NAME", app.name()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
