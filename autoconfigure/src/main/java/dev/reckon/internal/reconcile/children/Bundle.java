package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonObject;
import dev.reckon.Child;
import dev.reckon.Children;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import io.kubernetes.client.common.KubernetesObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Declares many objects in an order that works: each after its Namespace and its CustomResourceDefinition. */
final class Bundle {
    private Bundle() {}

    static <T extends KubernetesObject> List<Child<T>> apply(Children children, List<T> objects) {
        Map<String, Child<T>> namespaces = new HashMap<>();
        Map<List<String>, Child<T>> definitions = new HashMap<>();
        SortedMap<Integer, Child<T>> declared = new TreeMap<>();
        for (int i = 0; i < objects.size(); i++) {
            T object = objects.get(i);
            KindId kind = KindId.of(object);
            if (kind.is("", "Namespace")) {
                declared.put(i, children.apply(object));
                namespaces.put(Ref.of(object).name(), declared.get(i));
            } else if (kind.is("apiextensions.k8s.io", "CustomResourceDefinition")) {
                JsonObject spec = Trees.object(Codec.encode(object), "spec");
                declared.put(i, children.apply(object));
                definitions.put(List.of(Trees.text(spec, "group"), Trees.text(spec, "names", "kind")), declared.get(i));
            }
        }
        for (int i = 0; i < objects.size(); i++) {
            T object = objects.get(i);
            KindId kind = KindId.of(object);

            List<Child<T>> needs = Stream.of(
                            namespaces.get(Ref.of(object).namespace()),
                            definitions.get(List.of(kind.group(), kind.name())))
                    .filter(Objects::nonNull)
                    .toList();
            declared.computeIfAbsent(i, index -> children.after(needs).apply(object));
        }
        return List.copyOf(declared.values());
    }
}
