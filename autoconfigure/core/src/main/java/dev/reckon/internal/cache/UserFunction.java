package dev.reckon.internal.cache;

import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Threads;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A user's function over the objects of a kind. Its failure on one object harms no other. */
public final class UserFunction<T, V> implements Function<StoredObject, Collection<V>> {
    private static final Logger LOG = LoggerFactory.getLogger(UserFunction.class);

    private final Function<StoredObject, T> decoder;
    private final String what;
    private final Function<T, ? extends Collection<V>> function;
    private final AtomicBoolean logged = new AtomicBoolean();

    /** The text starts the sentence that reports its first failure. */
    public UserFunction(Function<StoredObject, T> decoder, String what, Function<T, ? extends Collection<V>> function) {
        this.decoder = decoder;
        this.what = what;
        this.function = function;
    }

    @Override
    public Collection<V> apply(StoredObject object) {
        try {
            return List.copyOf(function.apply(decoder.apply(object)));
        } catch (RuntimeException | Error e) {
            Threads.rethrowIfFatal(e);
            if (!logged.getAndSet(true)) {
                Redactor redactor = new Redactor();
                redactor.note(object);
                LOG.warn(
                        "{} failed on {}, and leaves out every object that it fails on.",
                        what,
                        object,
                        redactor.clean(e));
            }
            return List.of();
        }
    }
}
