package dev.reckon.benchmark.official;

import io.kubernetes.client.common.KubernetesListObject;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.models.V1Condition;
import io.kubernetes.client.openapi.models.V1ListMeta;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.util.generic.GenericKubernetesApi;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sample's Page, as a model for the official client. */
record Page(
        String apiVersion,
        String kind,
        V1ObjectMeta metadata,
        Spec spec,
        @Nullable Status status) implements KubernetesObject {
    static final String SIZE = "samples.reckon.dev/size";

    record Spec(String html) {}

    record Status(int bytes, long observedGeneration, List<V1Condition> conditions) {}

    record Items(String apiVersion, String kind, V1ListMeta metadata, List<Page> items)
            implements KubernetesListObject {
        @Override
        public String getApiVersion() {
            return apiVersion;
        }

        @Override
        public String getKind() {
            return kind;
        }

        @Override
        public V1ListMeta getMetadata() {
            return metadata;
        }

        @Override
        public List<Page> getItems() {
            return items;
        }
    }

    static GenericKubernetesApi<Page, Items> api(ApiClient client) {
        return new GenericKubernetesApi<>(Page.class, Items.class, "samples.reckon.dev", "v1", "pages", client);
    }

    int bytes() {
        return spec.html().getBytes(StandardCharsets.UTF_8).length;
    }

    String size() {
        return bytes() < 1024 ? "small" : "large";
    }

    boolean isLabelled() {
        return metadata.getLabels() != null
                && size().equals(metadata.getLabels().get(SIZE));
    }

    @Override
    public String getApiVersion() {
        return apiVersion;
    }

    @Override
    public String getKind() {
        return kind;
    }

    @Override
    public V1ObjectMeta getMetadata() {
        return metadata;
    }
}
