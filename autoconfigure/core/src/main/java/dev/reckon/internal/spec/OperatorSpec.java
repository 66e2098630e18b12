package dev.reckon.internal.spec;

import dev.reckon.CleanUp;
import dev.reckon.CustomResource;
import dev.reckon.Operator;
import dev.reckon.Pruning;
import dev.reckon.Reconciler;
import dev.reckon.TerminalException;
import dev.reckon.Untyped;
import dev.reckon.internal.model.FieldSelector;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.Names;
import dev.reckon.internal.model.Selection;
import dev.reckon.internal.model.StoredObject;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1Secret;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;

/**
 * What one {@link Operator} class declares. The engine enforces it, and generated RBAC grants it.
 *
 * @param owns without {@link Untyped} itself
 * @param ownsRemotely with it, if it is given
 * @param condition empty for none
 */
public record OperatorSpec(
        Class<?> type,
        String name,
        List<String> formerNames,
        List<String> formerFinalizers,
        Class<? extends KubernetesObject> primary,
        List<Class<? extends KubernetesObject>> owns,
        boolean ownsAnyKind,
        List<Class<? extends KubernetesObject>> ownsRemotely,
        List<Class<? extends KubernetesObject>> reads,
        List<Class<? extends KubernetesObject>> writes,
        List<Class<? extends KubernetesObject>> writesStatusOf,
        List<Class<? extends KubernetesObject>> optional,
        Map<KindId, Selection> selectors,
        String condition,
        boolean wakeOnStatus,
        boolean confineChildren,
        List<String> adoptsFieldsOf,
        boolean plannable,
        Pruning pruning,
        boolean keepsSpec) {
    public static final Pattern CONDITION_TYPE = Pattern.compile("([a-z0-9.-]+/)?[A-Za-z0-9]([\\w.-]*[A-Za-z0-9])?");

    /** Reads a class, and throws {@link InvalidSetupException} if its declaration is wrong. */
    public static OperatorSpec of(Class<?> type) {
        Operator operator = AnnotatedElementUtils.findMergedAnnotation(type, Operator.class);
        Class<?> primary = ResolvableType.forClass(type).as(Reconciler.class).resolveGeneric(0);
        if (operator == null) {
            throw new InvalidSetupException(
                    type.getName() + " is a Reconciler without @Operator.", "Add @Operator to the class.");
        } else if (primary == null || primary == KubernetesObject.class) {
            throw new InvalidSetupException(
                    type.getName() + " has @Operator, but names no primary kind.",
                    "Make it implement Reconciler<T>, with the kind's class as T.");
        }
        try {
            Map<KindId, Selection> selectors = new HashMap<>();
            for (Operator.Selector selector : operator.selectors()) {
                selectors.merge(
                        KindId.of(selector.kind()),
                        new Selection(LabelSelector.parse(selector.labels()), FieldSelector.parse(selector.fields())),
                        Selection::and);
            }
            return new OperatorSpec(
                            type,
                            operator.name().isEmpty() ? defaultName(type) : operator.name(),
                            List.of(operator.formerNames()),
                            List.of(operator.formerFinalizers()),
                            primary.asSubclass(KubernetesObject.class),
                            Stream.of(operator.owns())
                                    .filter(each -> each != Untyped.class)
                                    .toList(),
                            List.of(operator.owns()).contains(Untyped.class),
                            List.of(operator.ownsRemotely()),
                            operator.ownsRemotely().length == 0
                                    ? List.of(operator.reads())
                                    : Stream.concat(Stream.of(operator.reads()), Stream.of(V1Secret.class))
                                            .distinct()
                                            .toList(),
                            List.of(operator.writes()),
                            List.of(operator.writesStatusOf()),
                            List.of(operator.optional()),
                            Map.copyOf(selectors),
                            operator.condition(),
                            operator.wakeOnStatus(),
                            operator.confineChildren() && KindId.info(primary).namespaced(),
                            List.of(operator.adoptsFieldsOf()),
                            operator.plannable(),
                            operator.pruning(),
                            operator.keepsSpec())
                    .checked();
        } catch (IllegalArgumentException e) {
            throw new InvalidSetupException(
                    "The @Operator of " + type.getName() + " is wrong.", String.valueOf(e.getMessage()));
        }
    }

    public KindId primaryKind() {
        return KindId.of(primary);
    }

    /** Returns its name, and then its former ones. */
    public List<String> names() {
        return formerNames.isEmpty()
                ? List.of(name)
                : Stream.concat(Stream.of(name), formerNames.stream())
                        .distinct()
                        .toList();
    }

    /** Returns every finalizer that counts as its own. */
    public List<String> finalizers() {
        return Stream.concat(ownFinalizers().stream(), formerFinalizers.stream())
                .toList();
    }

    /** Returns the finalizers of its present and former names, without those of a former operator. */
    public List<String> ownFinalizers() {
        return names().stream().map(Marks::finalizer).toList();
    }

    /** Returns every declared class, the primary's first. */
    public List<Class<? extends KubernetesObject>> classes() {
        Set<Class<? extends KubernetesObject>> all = new LinkedHashSet<>();
        all.add(primary);
        all.addAll(owns);
        all.addAll(reads);
        all.addAll(writes);
        all.addAll(writesStatusOf);
        return List.copyOf(all);
    }

    public boolean cleansUp() {
        return CleanUp.class.isAssignableFrom(type);
    }

    public boolean hasChildren() {
        return !owns.isEmpty() || ownsAnyKind || !ownsRemotely.isEmpty();
    }

    /** Returns whether some kind that it may own at home passes a test. */
    public boolean mayOwn(Predicate<KindId> test) {
        return ownsAnyKind || owns.stream().map(KindId::of).anyMatch(test);
    }

    /** As {@link #mayOwn}, in other clusters. */
    public boolean mayOwnRemotely(Predicate<KindId> test) {
        return !ownsRemotely.isEmpty()
                && ownsRemotely.stream().anyMatch(each -> each == Untyped.class || test.test(KindId.of(each)));
    }

    /** Returns whether it names a kind by a class, as opposed to owning any. */
    public boolean hasClassFor(KindId kind) {
        return contains(classes(), kind);
    }

    /** Returns whether a pass that gets to its end is meant to call {@code prune}. */
    public boolean expectsPrune() {
        return pruning == Pruning.EXPLICIT && (hasChildren() || !writesStatusOf.isEmpty());
    }

    /** Returns whether it can restart Pods, and has a condition beside which to keep its turn for that. */
    public boolean stagesRestarts() {
        Predicate<KindId> runsPods = kind -> !kind.isBuiltIn()
                || Set.of("apps", "batch").contains(kind.group())
                || kind.is("", "Pod")
                || kind.is("", "ReplicationController");
        return keepsCondition() && (mayOwn(runsPods) || mayOwnRemotely(runsPods));
    }

    /** Returns whether it leaves some objects of its primary kind to others. */
    public boolean sharesPrimaries() {
        return ClassUtils.getMethod(type, "handles", KubernetesObject.class).getDeclaringClass() != Reconciler.class;
    }

    public boolean isOwned(KindId kind) {
        return ownsAnyKind || contains(owns, kind);
    }

    public boolean isOptional(KindId kind) {
        return contains(optional, kind);
    }

    public boolean isWritable(KindId kind) {
        return isOwned(kind) || primaryKind().equals(kind) || contains(writes, kind);
    }

    public boolean isStatusWritable(KindId kind) {
        return primaryKind().equals(kind) || contains(writesStatusOf, kind);
    }

    public boolean isDeclared(KindId kind) {
        return isWritable(kind) || contains(writesStatusOf, kind) || contains(reads, kind);
    }

    /** The status of a built-in kind belongs to Kubernetes. */
    public boolean keepsCondition() {
        return !condition.isEmpty() && !primaryKind().isBuiltIn();
    }

    public boolean keepsObservedGeneration() {
        return keepsCondition() && condition.equals("Ready");
    }

    /** Returns the type of a further condition that Reckon keeps for this reconciler. */
    public String conditionBeside(String type) {
        return keepsObservedGeneration() ? type : condition + type;
    }

    /** Returns a class's kind, and throws if the reconciler may not read it. */
    public KindId declared(Class<?> used) {
        return declared(used, KindId.of(used));
    }

    public KindId declared(Class<?> used, KindId kind) {
        return allowed(isDeclared(kind), used, kind, "reads");
    }

    public KindId writable(Class<?> used, KindId kind) {
        return allowed(isWritable(kind), used, kind, "owns or writes");
    }

    public KindId statusWritable(Class<?> used, KindId kind) {
        return allowed(isStatusWritable(kind), used, kind, "writesStatusOf");
    }

    public KindId owned(Class<?> used, KindId kind) {
        return allowed(isOwned(kind), used, kind, "owns");
    }

    public KindId ownedRemotely(Class<?> used, KindId kind) {
        return allowed(mayOwnRemotely(kind::equals), used, kind, "ownsRemotely");
    }

    private KindId allowed(boolean allowed, Class<?> used, KindId kind, String attribute) {
        if (!allowed) {
            String what = used == Untyped.class
                    ? "a class for " + kind.apiVersion() + " " + kind.name()
                    : used.getSimpleName() + ".class";
            throw new TerminalException(type.getSimpleName() + " does not declare this use of " + kind.name() + ". Add "
                    + what + " to " + attribute + " in its @Operator.");
        }
        return kind;
    }

    private static boolean contains(List<Class<? extends KubernetesObject>> classes, KindId kind) {
        for (Class<?> each : classes) {
            if (KindId.of(each).equals(kind)) {
                return true;
            }
        }
        return false;
    }

    private OperatorSpec checked() {
        classes().forEach(KindId::of);
        ownsRemotely.stream().filter(each -> each != Untyped.class).forEach(KindId::of);
        if (!Names.DNS_LABEL.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "Give it a name of at most 63 lower-case letters, digits and dashes, in place of \"" + name
                            + "\".");
        } else if (!condition.isEmpty() && !CONDITION_TYPE.matcher(condition).matches()) {
            throw new IllegalArgumentException("Make its condition one word, in place of \"" + condition + "\".");
        }
        for (Class<?> each : optional) {
            if (!hasClassFor(KindId.of(each)) || KindId.of(each).equals(primaryKind())) {
                throw new IllegalArgumentException(
                        "Add " + each.getSimpleName()
                                + " to its owns, reads or writes, or remove it from optional. The primary kind cannot be optional.");
            }
        }
        for (String former : formerNames) {
            if (!Names.DNS_LABEL.matcher(former).matches() || former.equals(name)) {
                throw new IllegalArgumentException(
                        "Its formerNames has \"" + former
                                + "\". Give the name that it had before, as the label reckon.dev/reconciler on its children shows it.");
            }
        }
        for (String former : formerFinalizers) {
            if (former.matches("|orphan|foregroundDeletion|kubernetes|(.*\\.)?(kubernetes|k8s)\\.io/.*")) {
                throw new IllegalArgumentException(
                        "Remove \"" + former + "\" from its formerFinalizers, since that one is Kubernetes' own.");
            }
        }

        if (keepsSpec && !CustomResource.class.isAssignableFrom(primary)) {
            throw new IllegalArgumentException("Remove keepsSpec, or make " + primary.getSimpleName()
                    + " extend CustomResource, which says what its spec is.");
        }
        Class<?> cleaned = ResolvableType.forClass(type).as(CleanUp.class).resolveGeneric(0);
        if (cleaned != null && !cleaned.isAssignableFrom(primary)) {
            throw new IllegalArgumentException(
                    "Make it implement CleanUp<" + primary.getSimpleName() + ">, for the kind that it reconciles.");
        }
        for (KindId kind : selectors.keySet()) {
            if (!hasClassFor(kind)) {
                throw new IllegalArgumentException(
                        "Add " + kind.name() + " to its reads, or remove the selector for it.");
            }
        }
        return this;
    }

    private static String defaultName(Class<?> type) {
        return kebabCase(ClassUtils.getUserClass(type)
                .getSimpleName()
                .replaceFirst("(?<=.)(Operator|Reconciler|Controller)$", ""));
    }

    public static String kebabCase(String name) {
        return name.replaceAll("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-")
                .toLowerCase(Locale.ROOT);
    }

    /** Returns whether a primary is being deleted, or has a generation that its status does not answer. */
    public boolean hasUnhandledEdit(StoredObject primary) {
        return primary.isDeleting()
                || (keepsObservedGeneration() && primary.observedGeneration() != primary.generation());
    }

    /**
     * Returns the application's own frames in a stack. Its classes are taken to be those that share two parts of the
     * reconciler's package, such as com.example.
     */
    public Stream<String> ownFrames(List<StackTraceElement> stack) {
        String root = Stream.of(type.getName().split("[.$]", -1))
                .limit(Math.min(2, type.getName().split("\\.", -1).length))
                .collect(Collectors.joining("."));
        return stack.stream()
                .filter(frame -> frame.getClassName().startsWith(root)
                        && !frame.getClassName().matches("dev\\.reckon\\.(internal\\.|[A-Z]).*"))
                .map(frame -> frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName() + ":"
                        + frame.getLineNumber() + ")");
    }
}
