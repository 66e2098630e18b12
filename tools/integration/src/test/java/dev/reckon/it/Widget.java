package dev.reckon.it;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import java.util.List;

/** The primary of most tests. Its schema accepts anything, so that tests can store what the class cannot hold. */
@Kind(group = "test.reckon.dev", version = "v1")
final class Widget extends CustomResource<Widget.Spec, Widget.Status> {
    enum Mode {
        FAST,
        SLOW
    }

    record Part(String name, int size) {}

    record Spec(String text, int count, Mode mode, List<Part> parts) {}

    record Status(String echo, int count) {}
}
