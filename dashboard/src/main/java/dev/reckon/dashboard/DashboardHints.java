package dev.reckon.dashboard;

import dev.reckon.internal.history.Overview;
import dev.reckon.internal.history.ResourceDetail;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** Tells Spring's AOT processing of the dashboard's files, and of the classes that its templates and its JSON read. */
final class DashboardHints implements RuntimeHintsRegistrar {
    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        hints.resources()
                .registerPattern("dev/reckon/dashboard/templates/*")
                .registerPattern("dev/reckon/dashboard/assets/*");
        new BindingReflectionHintsRegistrar()
                .registerReflectionHints(hints.reflection(), Overview.class, ResourceDetail.class, Problem.Body.class);
        Stream.of(
                        Wording.class,
                        Links.class,
                        Listing.class,
                        Charts.class,
                        ChildGraph.class,
                        ResourceQuery.class,
                        Survey.class,
                        Causes.class,
                        WatchGroup.class,
                        Problem.class,
                        Api.class)
                .flatMap(type -> Stream.of(type.getNestMembers()))
                .forEach(type -> hints.reflection().registerType(type, MemberCategory.INVOKE_DECLARED_METHODS));
    }
}
