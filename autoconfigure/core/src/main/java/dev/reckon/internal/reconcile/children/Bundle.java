package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonObject;
import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.Children;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import io.kubernetes.client.common.KubernetesObject;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Declares many objects in an order that works: each after its Namespace and its CustomResourceDefinition, and Helm's
 * hooks for an installation before or after all the rest.
 */
final class Bundle<T extends KubernetesObject> {
    private static final String HOOK = "helm.sh/hook";

    private final List<T> objects;
    private final Map<String, Child<T>> namespaces = new HashMap<>();
    private final Map<List<String>, Child<T>> definitions = new HashMap<>();
    private final SortedMap<Integer, Child<T>> declared = new TreeMap<>();

    private Bundle(List<T> objects) {
        this.objects = objects;
    }

    /** @param onLeftOut hears of each sort of hook that has no meaning here */
    static <T extends KubernetesObject> List<Child<T>> apply(
            Children children, List<T> objects, Consumer<String> onLeftOut) {
        Bundle<T> bundle = new Bundle<>(objects);
        List<Integer> plain = bundle.those(hooks -> hooks.isEmpty() || hooks.contains("crd-install"));
        plain.stream()
                .filter(at -> isContainer(KindId.of(objects.get(at))))
                .forEach(at -> bundle.declare(children, at));
        List<Child<T>> earlier = bundle.declareHooks(children, "pre-install", List.of());
        plain.forEach(at -> bundle.declare(children.after(earlier), at));
        bundle.declareHooks(children, "post-install", List.copyOf(bundle.declared.values()));
        IntStream.range(0, objects.size())
                .filter(at -> !bundle.declared.containsKey(at))
                .forEach(at -> hooksOf(objects.get(at)).forEach(onLeftOut));
        return List.copyOf(bundle.declared.values());
    }

    /** Declares one sort of hook in the order of their weights, and returns those of the last weight. */
    private List<Child<T>> declareHooks(Children children, String hook, List<Child<T>> needs) {
        SortedMap<Integer, List<Integer>> byWeight = those(hooks -> hooks.contains(hook)).stream()
                .filter(at -> !declared.containsKey(at))
                .collect(Collectors.groupingBy(at -> weightOf(objects.get(at)), TreeMap::new, Collectors.toList()));
        List<Child<T>> last = needs;
        for (List<Integer> group : byWeight.values()) {
            Children next = children.after(last);
            // Helm replaces a hook's Job for each release, and so must this when its declaration changes.
            last = group.stream()
                    .map(at -> declare(
                            KindId.of(objects.get(at)).equals(KindId.JOB) ? next.with(ChildOption.RECREATE) : next, at))
                    .toList();
        }
        return last;
    }

    private Child<T> declare(Children children, int at) {
        Child<T> known = declared.get(at);
        if (known != null) {
            return known;
        }
        T object = objects.get(at);
        KindId kind = KindId.of(object);
        Child<T> child = children.after(Stream.of(
                                namespaces.get(Ref.of(object).namespace()),
                                definitions.get(List.of(kind.group(), kind.name())))
                        .filter(Objects::nonNull)
                        .toList())
                .apply(object);
        declared.put(at, child);
        if (kind.is("", "Namespace")) {
            namespaces.put(child.name(), child);
        } else if (isContainer(kind)) {
            JsonObject spec = Trees.object(Codec.encode(object), "spec");
            definitions.put(List.of(Trees.text(spec, "group"), Trees.text(spec, "names", "kind")), child);
        }
        return child;
    }

    private List<Integer> those(Predicate<List<String>> hooks) {
        return IntStream.range(0, objects.size())
                .filter(at -> hooks.test(hooksOf(objects.get(at))))
                .boxed()
                .toList();
    }

    private static boolean isContainer(KindId kind) {
        return kind.is("", "Namespace") || kind.is("apiextensions.k8s.io", "CustomResourceDefinition");
    }

    private static List<String> hooksOf(KubernetesObject object) {
        return Stream.of(annotation(object, HOOK).split(",", -1))
                .map(hook -> hook.strip().toLowerCase(Locale.ROOT))
                .filter(hook -> !hook.isEmpty())
                .toList();
    }

    private static int weightOf(KubernetesObject object) {
        String weight = annotation(object, HOOK + "-weight").strip();
        return weight.matches("[-+]?\\d{1,9}") ? Integer.parseInt(weight) : 0;
    }

    private static String annotation(KubernetesObject object, String key) {
        Map<String, String> annotations =
                object.getMetadata() == null ? null : object.getMetadata().getAnnotations();
        return annotations == null ? "" : requireNonNullElse(annotations.get(key), "");
    }

    /** Returns whether an object is declared, and not left out as a hook that has no meaning here. */
    static boolean isApplied(KubernetesObject object) {
        List<String> hooks = hooksOf(object);
        return hooks.isEmpty()
                || Stream.of("crd-install", "pre-install", "post-install").anyMatch(hooks::contains);
    }
}
