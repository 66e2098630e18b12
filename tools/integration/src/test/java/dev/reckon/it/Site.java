package dev.reckon.it;

import dev.reckon.CustomResource;
import dev.reckon.Kind;

/** The kind of the manual's examples. */
@Kind(group = "test.reckon.dev", version = "v1")
final class Site extends CustomResource<Site.Spec, Site.Status> {
    record Spec(String settings, String theme) {}

    record Status(int visitors) {}
}
