package dev.reckon.exploration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.Resources;
import dev.reckon.testkit.LocalCluster;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.apis.CustomObjectsApi;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.function.ThrowingFunction;

/** Spring's devtools reload an application by calling its main method again, with a new class loader. */
class ReloadIT {
    @EnableAutoConfiguration
    static class Application {}

    @Test
    void reloadKeepsTheResourcesAndAppliesAChangedCrd(@TempDir Path classes) throws Exception {
        Path crd =
                Files.createDirectories(classes.resolve("META-INF/reckon/crds")).resolve("shops.yaml");
        String shops = new ClassPathResource("foreign/shops.yaml").getContentAsString(UTF_8);
        Files.writeString(crd, shops);
        run(
                classes,
                api -> api.createNamespacedCustomObject(
                                "gallery.reckon.dev",
                                "v1",
                                "default",
                                "shops",
                                Map.of(
                                        "apiVersion",
                                        "gallery.reckon.dev/v1",
                                        "kind",
                                        "Shop",
                                        "metadata",
                                        Map.of("name", "kept")))
                        .execute());

        Files.writeString(crd, shops.replace("exposed:", "renamed:"));

        assertThat(run(
                        classes,
                        api -> List.of(
                                api.listNamespacedCustomObject("gallery.reckon.dev", "v1", "default", "shops")
                                        .execute(),
                                api.getClusterCustomObject(
                                                "apiextensions.k8s.io",
                                                "v1",
                                                "customresourcedefinitions",
                                                "shops.gallery.reckon.dev")
                                        .execute())))
                .contains("name=kept", "renamed=")
                .doesNotContain("exposed=");
    }

    @Test
    void claimIsBound(@TempDir Path classes) throws Exception {
        V1PersistentVolumeClaim claim = Resources.fromJson(
                "{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}",
                V1PersistentVolumeClaim.class);

        run(classes, api -> {
            CoreV1Api core = new CoreV1Api(api.getApiClient());
            core.createNamespacedPersistentVolumeClaim("default", claim).execute();
            return await().until(
                            () -> core.readNamespacedPersistentVolumeClaim("data", "default")
                                    .execute()
                                    .getStatus()
                                    .getPhase(),
                            "Bound"::equals);
        });
    }

    private static String run(Path classes, ThrowingFunction<CustomObjectsApi, Object> request) throws IOException {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        try (URLClassLoader reloaded =
                new URLClassLoader(new URL[] {classes.toUri().toURL()}, before)) {
            thread.setContextClassLoader(reloaded);
            try (var context = LocalCluster.run(Application.class, "--spring.main.web-application-type=none")) {
                return request.apply(new CustomObjectsApi(context.getBean(ApiClient.class)))
                        .toString();
            }
        } finally {
            thread.setContextClassLoader(before);
        }
    }
}
