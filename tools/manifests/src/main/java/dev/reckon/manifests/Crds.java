package dev.reckon.manifests;

import dev.reckon.Kind;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.KindId.KindInfo;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.schema.Crd;
import dev.reckon.schema.Scale;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Gathers the classes of each kind, one for each version, into its CustomResourceDefinition. */
final class Crds {
    private static final String LABEL = "[a-z]([a-z0-9-]{0,61}[a-z0-9])?";
    private static final String DOMAIN = "[a-z0-9]([a-z0-9-]*[a-z0-9])?(\\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)+";

    private final Schemas schemas = new Schemas();
    private final List<OperatorSpec> operators;

    private Crds(List<OperatorSpec> operators) {
        this.operators = operators;
    }

    /** Returns the CRDs by name. */
    static Map<String, ObjectNode> of(Declarations found) {
        Map<String, List<Class<?>>> kinds = new TreeMap<>();
        for (Class<?> type : found.resources()) {
            checkNames(type);
            KindId id = KindId.of(type);
            kinds.computeIfAbsent(id.group() + "/" + id.name(), kind -> new ArrayList<>())
                    .add(type);
        }
        Crds crds = new Crds(found.operators());
        Map<String, ObjectNode> byName = new TreeMap<>();
        for (List<Class<?>> versions : kinds.values()) {
            versions.sort(Comparator.comparing(type -> KindId.of(type).version()));
            String name = KindId.info(versions.get(0)).resource();
            if (byName.put(name, crds.crd(versions)) != null) {
                throw new ManifestException("Two kinds are called " + name + ". Give the @Kind of "
                        + versions.get(0).getName() + " another plural.");
            }
        }
        return byName;
    }

    /** The server answers 500 for the scale of an object that has no value at the path of its replicas. */
    static void checkScale(JsonNode crd) {
        for (JsonNode version : crd.at("/spec/versions")) {
            String path = version.at("/subresources/scale/specReplicasPath").asString("");
            JsonNode parent = version.at("/schema/openAPIV3Schema/properties/spec");
            for (String field : Stream.of(path.split("\\.", -1)).skip(2).toList()) {
                boolean required = parent.path("required")
                        .valueStream()
                        .anyMatch(each -> each.asString().equals(field));
                parent = parent.path("properties").path(field);
                if (!required && !parent.has("default")) {
                    throw new ManifestException(
                            "The @Scale of " + crd.at("/spec/names/kind").asString() + " names " + path.substring(1)
                                    + ", which may be left out. Then kubectl scale and autoscalers get an error. Give "
                                    + field + " a @Default, or mark it @NotNull.");
                }
            }
        }
    }

    private ObjectNode crd(List<Class<?>> versions) {
        Class<?> stored = stored(versions);
        KindInfo kind = KindId.info(stored);
        ObjectNode crd = Trees.manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition");
        crd.putObject("metadata").put("name", kind.resource());
        ObjectNode spec = crd.putObject("spec")
                .put("group", kind.id().group())
                .put("scope", kind.namespaced() ? "Namespaced" : "Cluster");
        ObjectNode names = spec.putObject("names")
                .put("kind", kind.id().name())
                .put("plural", kind.plural())
                .put("singular", kind.id().name().toLowerCase(Locale.ROOT));
        versions.stream()
                .flatMap(type -> Arrays.stream(type.getAnnotation(Kind.class).shortNames()))
                .distinct()
                .forEach(name -> names.withArrayProperty("shortNames").add(name));
        for (Class<?> type : versions) {
            ObjectNode schema = schemas.of(type);
            ObjectNode version = spec.withArrayProperty("versions")
                    .addObject()
                    .put("name", KindId.of(type).version())
                    .put(
                            "served",
                            !type.isAnnotationPresent(Crd.class)
                                    || type.getAnnotation(Crd.class).served())
                    .put("storage", type == stored);
            ObjectNode subresources = version.putObject("subresources");
            subresources.putObject("status");
            Scale scale = type.getAnnotation(Scale.class);
            if (scale != null) {
                ObjectNode paths = subresources
                        .putObject("scale")
                        .put("specReplicasPath", scalePath(type, schema, scale.specReplicas(), "spec", "integer"))
                        .put(
                                "statusReplicasPath",
                                scalePath(type, schema, scale.statusReplicas(), "status", "integer"));
                if (!scale.selector().isEmpty()) {
                    paths.put("labelSelectorPath", scalePath(type, schema, scale.selector(), "spec|status", "string"));
                }
            }
            version.set("additionalPrinterColumns", Columns.extract(type, schema, conditions(kind.id())));
            version.putObject("schema").set("openAPIV3Schema", schema);
        }
        return crd;
    }

    private static String scalePath(Class<?> resource, JsonNode schema, String given, String under, String type) {
        String path = given.startsWith(".") ? given : "." + given;
        if (!path.matches("\\.(" + under + ")\\..+")
                || !schema.at(path.replace(".", "/properties/"))
                        .path("type")
                        .asString("")
                        .equals(type)) {
            throw new ManifestException("The @Scale of " + resource.getName() + " names " + given
                    + ". Name a field of the type " + type + " under " + under.replace("|", " or ") + ".");
        }
        return path;
    }

    /** A kind whose operator is in another module is taken to have the default condition. */
    private List<String> conditions(KindId kind) {
        List<String> named = operators.stream()
                .filter(operator -> operator.primaryKind().is(kind.group(), kind.name()))
                .map(OperatorSpec::condition)
                .toList();
        return named.isEmpty()
                ? List.of("Ready")
                : named.stream()
                        .filter(type -> !type.isEmpty())
                        .distinct()
                        .sorted()
                        .toList();
    }

    private static Class<?> stored(List<Class<?>> versions) {
        KindInfo first = KindId.info(versions.get(0));
        String classes =
                String.join(" and ", versions.stream().map(Class::getName).toList());
        Set<String> seen = new HashSet<>();
        for (Class<?> type : versions) {
            KindInfo kind = KindId.info(type);
            if (!seen.add(kind.id().version())) {
                throw new ManifestException(classes + " define " + kind.id().name() + " "
                        + kind.id().version() + " more than once. Mark all but one @Crd(external = true).");
            } else if (!kind.plural().equals(first.plural()) || kind.namespaced() != first.namespaced()) {
                throw new ManifestException(
                        classes + " are versions of one kind. Give them the same plural and scope.");
            }
        }
        List<Class<?>> marked = versions.stream()
                .filter(type -> versions.size() == 1
                        || (type.isAnnotationPresent(Crd.class)
                                && type.getAnnotation(Crd.class).storage()))
                .toList();
        if (marked.size() != 1) {
            throw new ManifestException(classes + " are versions of one kind. Mark exactly one @Crd(storage = true).");
        }
        return marked.get(0);
    }

    private static void checkNames(Class<?> type) {
        KindInfo kind = KindId.info(type);
        if (kind.id().isBuiltIn() || !kind.id().group().matches(DOMAIN)) {
            throw new ManifestException(
                    type.getName() + " has the group \"" + kind.id().group()
                            + "\", which a CRD cannot have. Use a domain of yours in lower case, such as example.com, or mark"
                            + " the class @Crd(external = true).");
        }
        List<String> names =
                new ArrayList<>(List.of(type.getAnnotation(Kind.class).shortNames()));
        names.addAll(
                List.of(kind.id().version(), kind.plural(), kind.id().name().toLowerCase(Locale.ROOT)));
        for (String name : names) {
            if (!name.matches(LABEL)) {
                throw new ManifestException("The @Kind of " + type.getName() + " has the name \"" + name
                        + "\". Use lower-case letters, digits and dashes, starting with a letter.");
            }
        }
    }
}
