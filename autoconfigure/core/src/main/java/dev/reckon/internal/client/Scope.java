package dev.reckon.internal.client;

import dev.reckon.Ref;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.Selection;
import dev.reckon.internal.model.StoredObject;

/**
 * The part of a kind that a list or a watch covers.
 *
 * @param namespace empty for all
 * @param name empty for all
 */
public record Scope(String namespace, Selection selection, String name) {
    public Scope(String namespace, LabelSelector labels, String name) {
        this(namespace, Selection.of(labels), name);
    }

    public LabelSelector labels() {
        return selection.labels();
    }

    public boolean covers(Ref ref) {
        return (namespace.isEmpty() || namespace.equals(ref.namespace()))
                && (name.isEmpty() || name.equals(ref.name()));
    }

    public boolean selects(StoredObject object) {
        return selection.matches(object);
    }

    public String fieldSelector() {
        return name.isEmpty()
                ? selection.fields().toString()
                : "metadata.name=" + name.replaceAll("[\\\\,=]", "\\\\$0");
    }
}
