package dev.reckon.internal.cluster;

import dev.reckon.TerminalException;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.StoredObject;
import io.kubernetes.client.common.KubernetesObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns lists of stored objects into users' classes. */
public final class Decoded {
    private static final Logger LOG = LoggerFactory.getLogger(Decoded.class);
    private static final Set<String> LOGGED = ConcurrentHashMap.newKeySet();

    private Decoded() {}

    /**
     * Sorts by namespace and name, and leaves out what does not fit the class, so one bad object stops no one. The pass
     * on this thread hears of that, because it must not take the object for deleted.
     */
    public static <T extends KubernetesObject> List<T> list(List<StoredObject> objects, Class<T> type) {
        return list(objects, type, Decoded::tellCurrentPass);
    }

    static <T extends KubernetesObject> List<T> list(
            List<StoredObject> objects, Class<T> type, Consumer<StoredObject> onUnfit) {
        objects.sort(Comparator.comparing(StoredObject::ref));
        List<T> decoded = new ArrayList<>(objects.size());
        objects.forEach(object -> ifFit(object, type).ifPresentOrElse(decoded::add, () -> onUnfit.accept(object)));
        return decoded;
    }

    static void tellCurrentPass(StoredObject unfit) {
        Optional.ofNullable(CurrentPass.get()).ifPresent(pass -> pass.onUnfit().accept(unfit));
    }

    public static <T extends KubernetesObject> Optional<T> ifFit(StoredObject object, Class<T> type) {
        try {
            return Optional.of(object.as(type));
        } catch (UnfitObjectException e) {
            if (LOGGED.size() < 1000 && LOGGED.add(object.uid())) {
                LOG.warn("Lists leave out {}. {}", object, e.getMessage());
            }
            return Optional.empty();
        }
    }

    /** Narrows a list before it is decoded. The selector often comes from a spec, so a malformed one is terminal. */
    public static List<StoredObject> matching(List<StoredObject> objects, String labels) {
        try {
            LabelSelector selector = LabelSelector.parse(labels);
            objects.removeIf(object -> !selector.matches(object.labels()));
            return objects;
        } catch (IllegalArgumentException e) {
            throw new TerminalException(String.valueOf(e.getMessage()));
        }
    }
}
