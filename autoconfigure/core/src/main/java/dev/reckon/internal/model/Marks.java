package dev.reckon.internal.model;

import dev.reckon.Ref;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The names that Reckon leaves on objects. They are users' data, listed in docs/stored-format.md, and never change. */
public final class Marks {
    /** A label on every child: the reconciler's name. */
    public static final String RECONCILER = "reckon.dev/reconciler";
    /** A label on every child, and also an annotation on those with no owner reference. */
    public static final String OWNER_UID = "reckon.dev/owner-uid";
    /** A label on the children of a replica that is scoped by a label selector. */
    public static final String SHARD = "reckon.dev/shard";
    /** The owner's kind and name. */
    public static final String OWNER = "reckon.dev/owner";

    /** The child's own namespace and name, which tells it from a copy that someone made of it. */
    public static final String SELF = "reckon.dev/self";

    public static final String DIGEST = "reckon.dev/digest";
    public static final String ORDER = "reckon.dev/order";
    /** On declared children only: whether they may be pruned. Beside a digest, it is true unless it is given. */
    public static final String PRUNE = "reckon.dev/prune";

    public static final String RETAIN = "reckon.dev/retain";

    public static final String OWNER_API_VERSION = "reckon.dev/owner-api-version";
    /** The children that this one was last written after. */
    public static final String AFTER = "reckon.dev/after";
    /** Those that it came after before, and may still use until it has rolled out. */
    public static final String WAS_AFTER = "reckon.dev/was-after";

    public static final String ALWAYS_PRUNE = "reckon.dev/always-prune";

    /** On a child that goes with its primary although it is data. */
    public static final String CASCADE = "reckon.dev/cascade";

    /** On a child that has outlived its primary: in another cluster, or for the claims of a StatefulSet. */
    public static final String LEFT = "reckon.dev/left";
    /** On a Pod template: a digest of the objects whose changes restart its Pods. */
    public static final String RESTART_ON = "reckon.dev/restart-on";

    /**
     * On a credential's Secret: a digest of the version that its password was made for, and when that was installed.
     */
    public static final String CREDENTIAL = "reckon.dev/credential";

    /** A key of a credential's Secret: the password that is being installed. */
    public static final String NEXT_PASSWORD = "reckon.next-password";

    /** On a Lease: the thing outside the cluster that it stands for. */
    public static final String CLAIM = "reckon.dev/claim";

    public static final String ROLL = "reckon.dev/roll";
    public static final String REVISION = "reckon.dev/revision";
    /** On an object of a kind with converters: what its other versions hold and this one cannot. */
    public static final String CONVERSION = "reckon.dev/conversion";
    /**
     * The only member of that annotation on an object which could not be converted: the version that it is stored in.
     */
    public static final String UNCONVERTED = "unconverted";

    /** On a webhook configuration or a CRD: which replica last wrote its {@code caBundle}, for a rival to name. */
    public static final String REGISTERED_BY = "reckon.dev/registered-by";

    /** On a CRD: how far the rewriting of its objects has got. */
    public static final String MIGRATED = "reckon.dev/migrated";

    /** On a CRD: the name of the operator that keeps it up to date. */
    public static final String INSTALLED_BY = "reckon.dev/installed-by";

    /** On a CRD: the latest release that it is of, and the digests of the definitions that it has had. */
    public static final String INSTALLED = "reckon.dev/installed";

    /** On a CRD: the versions that are not served for want of a conversion. */
    public static final String SUSPENDED = "reckon.dev/suspended";

    /** On a CRD: the Service whose deletion has suspended its conversion. */
    public static final String SERVICE_GONE = "reckon.dev/service-gone";

    /** On a Lease: what its holder reconciles. */
    public static final String SCOPE = "reckon.dev/scope";
    /** On a primary: {@code true}, or the names of the reconcilers that are paused. */
    public static final String PAUSED = "reckon.dev/paused";

    /** A field of a primary's status: a copy of each reconciler's record, which only the operator can write. */
    public static final String RECORDS = "reckonRecords";

    /** The fields of a custom resource's status that Reckon keeps, and that its class does not declare. */
    public static final List<String> STATUS_FIELDS = List.of("observedGeneration", "conditions", RECORDS);

    /** The Secret in the operator's namespace whose key signs the records. */
    public static final String RECORD_KEY = "reckon-record-key";

    /** Not ours: where kubectl keeps what it last applied. */
    public static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    /** The field manager of writes made outside a pass. */
    public static final String MANAGER = "reckon";

    /** The key of an annotation that is part of a record. Its groups are the reconciler, the topic and the name. */
    public static final Pattern NOTE = Pattern.compile(
            "([a-z0-9-]+)\\.((?:job|once|roll|credential|claim|held|remembered|children|kinds|cluster|entries|spec|record)(?:-[0-9a-f]{16})?)\\.reckon\\.dev/([\\w.-]+)");

    private Marks() {}

    /** Returns whether some annotations are those of a child. In format 1, only the order was on every one. */
    public static boolean areAmong(Map<String, String> annotations) {
        return annotations.containsKey(SELF) || annotations.containsKey(ORDER);
    }

    /** Returns the key of the annotation that holds one note of a reconciler's record. */
    public static String note(String reconciler, String topic, String name) {
        return reconciler + "." + topic + ".reckon.dev/" + name;
    }

    /** Returns whether an annotation holds the signatures of a record. */
    public static boolean isSeal(String annotation) {
        return annotation.endsWith(".record.reckon.dev/signatures");
    }

    public static boolean isNote(String annotation) {
        return annotation.contains(".reckon.dev/") && NOTE.matcher(annotation).matches();
    }

    /** Returns the reconciler that a field manager stands for, or null if it is no reconciler's. */
    public static @Nullable String reconcilerOf(String manager) {
        return manager.startsWith(manager("")) ? manager.substring(manager("").length()) : null;
    }

    public static String manager(String reconciler) {
        return MANAGER + "-" + reconciler;
    }

    /** Returns an object's name as annotations store it. */
    public static String name(Ref ref) {
        return ref.namespace().isEmpty() ? ref.name() : ref.namespace() + "/" + ref.name();
    }

    public static String finalizer(String reconciler) {
        return "reckon.dev/" + reconciler;
    }

    /** Returns the label and the finalizer of an object that a reconciler's primaries hold. */
    public static String held(String reconciler) {
        return reconciler + ".reckon.dev/held";
    }

    /** Returns the annotation that names those primaries, for people. */
    public static String heldBy(String reconciler) {
        return held(reconciler) + "-by";
    }

    /** Returns the primaries that one of an object's finalizers holds it for; empty if it is no hold. */
    public static String holdersOf(StoredObject object, String finalizer) {
        return finalizer.endsWith(held("")) ? object.annotations().getOrDefault(finalizer + "-by", "") : "";
    }

    /** Returns some of an object's finalizers as text, each hold with its primaries. */
    public static String describeFinalizers(StoredObject object, List<String> finalizers) {
        return finalizers.stream()
                .map(name -> holdersOf(object, name).isEmpty() ? name : name + " for " + holdersOf(object, name))
                .collect(Collectors.joining(", "));
    }
}
