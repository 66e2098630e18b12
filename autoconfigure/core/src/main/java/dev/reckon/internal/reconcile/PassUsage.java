package dev.reckon.internal.reconcile;

import static java.util.Objects.requireNonNull;

import dev.reckon.Children;
import dev.reckon.Credential;
import dev.reckon.Remote;
import dev.reckon.TerminalException;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.reconcile.outside.Claims;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sees every call that a reconciler makes on its pass, and what it throws, which the reconciler may catch. */
final class PassUsage {

    private final List<Throwable> thrown = new CopyOnWriteArrayList<>();

    /** Returns a stand-in for a pass. A proxy covers every method, also one that is added later. */
    <T> T watch(Class<T> api, T target) {
        return api.cast(Proxy.newProxyInstance(
                api.getClassLoader(), new Class<?>[] {api}, (proxy, method, arguments) -> {
                    try {
                        Object result = method.invoke(target, arguments);
                        return result instanceof Remote remote
                                ? watch(Remote.class, remote)
                                : result instanceof Children children
                                        ? watch(Children.class, children)
                                        : result instanceof Credential credential
                                                ? watch(Credential.class, credential)
                                                : result;
                    } catch (InvocationTargetException e) {
                        Throwable cause = requireNonNull(e.getCause());
                        threw(cause);
                        throw cause;
                    }
                }));
    }

    void threw(Throwable failure) {
        if (thrown.size() < 100) {
            thrown.add(failure);
        }
    }

    /** Returns the first failure of some sort. A missing input comes last, as it alone needs no retry. */
    @Nullable
    Throwable failure(Predicate<Throwable> counts) {
        return thrown.stream()
                .filter(counts)
                .min(Comparator.comparing(each -> each instanceof MissingInput))
                .orElse(null);
    }

    /**
     * Returns the wait or conflict that a reconciler has wrapped in an exception of its own, or else that exception.
     */
    Throwable unwrapped(Throwable failure) {
        Throwable cause = failure.getCause();
        boolean routine = cause instanceof MissingInput
                || cause instanceof Claims.Taken
                || cause instanceof SkippedCall
                || cause instanceof Superseded;
        return cause != null && routine && thrown.contains(cause) && !(failure instanceof TerminalException)
                ? cause
                : failure;
    }
}
