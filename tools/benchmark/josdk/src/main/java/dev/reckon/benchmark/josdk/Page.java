package dev.reckon.benchmark.josdk;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;

/** The sample's Page, as a fabric8 model. */
@Group("samples.reckon.dev")
@Version("v1")
public final class Page extends CustomResource<Page.Spec, Page.Status> implements Namespaced {
    private static final long serialVersionUID = 1L;

    /** What is asked for. */
    public record Spec(String html) {}

    /** What was done. */
    public record Status(int bytes, long observedGeneration, List<Condition> conditions) {}
}
