package dev.reckon.internal.client;

import dev.reckon.Ref;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.StoredObject;

/**
 * The part of a kind that a list or a watch covers.
 *
 * @param namespace empty for all
 * @param name empty for all
 */
public record Scope(String namespace, LabelSelector labels, String name) {
    public boolean covers(Ref ref) {
        return (namespace.isEmpty() || namespace.equals(ref.namespace()))
                && (name.isEmpty() || name.equals(ref.name()));
    }

    public boolean selects(StoredObject object) {
        return labels.isAll() || labels.matches(object.labels());
    }

    public String fieldSelector() {
        return name.isEmpty() ? "" : "metadata.name=" + name.replaceAll("[\\\\,=]", "\\\\$0");
    }
}
